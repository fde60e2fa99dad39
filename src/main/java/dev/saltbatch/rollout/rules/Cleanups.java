package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.OwedCleanup;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The minions whose clean-up cannot be shown to have run, and the retry that runs just that. */
record Cleanups(List<RolloutBatch> batches, List<MinionStanding> minions) {
    /** A rollout's row names no more than this. */
    static final int MOST_KEPT = 100;

    private static final int MOST_NAMED = 5;

    /** Only a run that has failed or timed out can leave a clean-up owed, though a rollback may have followed it. */
    static boolean mayBeAny(Map<Standing, Integer> counts) {
        return Standing.count(counts, Standing.FAILURES) + counts.getOrDefault(Standing.ROLLED_BACK, 0) > 0;
    }

    List<MinionId> mayBeDrained() {
        return minions.stream()
                .filter(minion -> owedTo(minion).isPresent())
                .map(MinionStanding::id)
                .limit(MOST_KEPT)
                .toList();
    }

    /** A later run settles it if that comes to its own clean-up, or is a rollback that has succeeded with a step on an executor. */
    private Optional<OwedCleanup> owedTo(MinionStanding minion) {
        return minion.last(run -> run.cleanup() != null
                        || (run.state() == MinionState.SUCCEEDED
                                && (!run.outcome().undoes() || usesAnExecutor(run.batch()))))
                .map(Run::cleanup)
                .filter(cleanup -> !cleanup.isEmpty());
    }

    private boolean usesAnExecutor(Jid jid) {
        return batches.stream()
                .filter(batch -> batch.jid().equals(jid))
                .flatMap(batch -> batch.steps().stream())
                .anyMatch(job -> job.place().executor() != null);
    }

    /** After a rollback, the clean-up would make the minion read as it did before, which is no longer true of it. */
    List<MinionStanding> choose() {
        return minions.stream()
                .filter(minion -> owedTo(minion).isPresent()
                        && !minion.decidingRun().outcome().undoes())
                .toList();
    }

    Map<String, OwedCleanup> owed() {
        var owed = new TreeMap<String, OwedCleanup>();
        choose().forEach(minion -> owed.put(minion.id().value(), owedTo(minion).orElseThrow()));
        return owed;
    }

    /** The minions stay failed if their steps have failed, so that must stop nothing. Throws {@link RequestRefused} if there are none. */
    BatchRequest request(Tries tries, RetryRequest asked, Instant now) {
        List<MinionStanding> chosen = choose();
        if (chosen.isEmpty()) {
            throw RequestRefused.wrongState("Rollout " + batches.get(0).jid() + " has no clean-up left to run."
                    + (mayBeDrained().isEmpty()
                            ? ""
                            : " A rollback has run on the minions that may be drained, so check those by hand."));
        }
        Map<String, @Nullable Object> changes = tries.changesFor(chosen, tries.first());
        Stream.of("subset", "max_down", "approve_stages", "failhard", "strict_failures", "group_order")
                .forEach(field -> changes.put(field, null));
        changes.put("batch", Math.max(1, tries.window()));
        changes.put("max_failures", "100%");
        changes.put(
                "from_step",
                tries.spec().steps().stream()
                                .map(Step::place)
                                .filter(Place::isWork)
                                .mapToInt(Place::number)
                                .max()
                                .orElseThrow()
                        + (tries.spec().placeOf(tries.spec().steps().size()).part() == Place.Part.ALWAYS ? 1 : 0));
        Instant end = tries.notAfterOf(tries.first());
        if (end != null && !now.isBefore(end)) {
            changes.put("not_after", null);
        }
        asked.setTimes(changes);
        return tries.request(changes);
    }

    /** The verdict, which now begins with those minions. */
    static RolloutVerdict saidFirst(List<MinionId> drained, RolloutVerdict verdict) {
        Reason reason = verdict.reason();
        if (drained.isEmpty() || reason == null) {
            return verdict;
        }
        String names = drained.stream().limit(MOST_NAMED).map(MinionId::value).collect(Collectors.joining(", "))
                + (drained.size() > MOST_NAMED ? " and others" : "");
        String remedy = verdict.state() == RolloutState.ROLLED_BACK
                ? "Check that by hand. "
                : "A retry with cleanup runs just that. ";
        return new RolloutVerdict(
                verdict.state(),
                reason.code()
                        .because(names + " may still be drained, since " + (drained.size() == 1 ? "its" : "their")
                                + " clean-up is not known to have run. " + remedy + reason.text()));
    }
}
