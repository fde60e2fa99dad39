package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.standing.MinionStanding;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the request of a retry that runs just the clean-up. */
record CleanupRetry(Tries tries, Cleanups cleanups) {
    /** The minions stay failed if their steps have failed, so that must stop nothing and undo nothing. */
    private static final List<String> DROPPED =
            List.of("subset", "max_down", "approve_stages", "failhard", "strict_failures", "on_failure", "group_order");

    /** Throws {@link RequestRefused} if nobody is owed one. */
    BatchRequest request(RetryRequest asked, Instant now) {
        List<MinionStanding> chosen = cleanups.choose();
        if (chosen.isEmpty()) {
            throw RequestRefused.wrongState(
                    "Rollout " + cleanups.batches().get(0).jid() + " has no clean-up left to run."
                            + (cleanups.drained().minions().isEmpty()
                                    ? ""
                                    : " Check the minions that may be drained by hand: they have none, or a rollback has run there since."));
        }
        BatchSpec spec = tries.spec();
        boolean hasAlways = spec.placeOf(spec.steps().size()).part() == Place.Part.ALWAYS;
        Map<String, @Nullable Object> changes = tries.changesFor(chosen, tries.first());
        DROPPED.forEach(field -> changes.put(field, null));
        changes.put("batch", Math.max(1, tries.window()));
        changes.put("max_failures", "100%");
        changes.put("from_step", spec.lastWorkStep() + (hasAlways ? 1 : 0));
        tries.setTimes(changes, tries.first(), asked, now);
        return tries.request(changes);
    }
}
