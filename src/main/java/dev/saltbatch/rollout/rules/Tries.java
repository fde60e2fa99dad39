package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The batches that have tried one request, and where their minions stand. Every follow-up is made from this.
 *
 * @param batches oldest first; the first holds the request
 */
record Tries(List<RolloutBatch> batches, List<MinionStanding> minions, StoredRollout.Source source) {
    /** With these types the master's list is exact. With the others, only the minions know whether they match. */
    private static final Set<String> BY_NAME = Set.of("glob", "pcre", Target.LIST);

    /** The tries at the change. Rollbacks are none, but count for the standings. */
    static Tries ofChange(List<RolloutBatch> all, List<Run> runs, StoredRollout.Source source) {
        return new Tries(all.stream().filter(batch -> !batch.undoes()).toList(), MinionStanding.allOf(runs), source);
    }

    /** The tries at undoing it on the minions of the first of those rollbacks. */
    static Tries ofRollback(List<RolloutBatch> rollbacks, List<Run> runs, StoredRollout.Source source) {
        Set<Jid> jids = rollbacks.stream().map(RolloutBatch::jid).collect(Collectors.toSet());
        List<Run> own = runs.stream()
                .filter(run -> jids.contains(run.batch()))
                .map(Run::asWork)
                .toList();
        List<MinionStanding> minions = MinionStanding.allOf(own).stream()
                .filter(minion -> minion.runIn(rollbacks.get(0).jid()).isPresent())
                .toList();
        return new Tries(rollbacks, minions, source);
    }

    RolloutBatch first() {
        return batches.get(0);
    }

    RolloutBatch batch(Jid jid) {
        return batches.stream()
                .filter(batch -> batch.jid().equals(jid))
                .findFirst()
                .orElseThrow();
    }

    BatchSpec spec() {
        return source.spec(first().jid());
    }

    /** What operators have changed in any of them. */
    Tuning tuning() {
        return batches.stream()
                .map(batch -> batch.status().checkpoint().controls().tuning())
                .reduce(Tuning.NONE, (earlier, later) -> later.over(earlier));
    }

    /** The most minions that have answered in one of them. A later batch takes its shares of that. */
    int answered() {
        return batches.stream()
                .mapToInt(batch -> batch.status().checkpoint().answered())
                .max()
                .orElse(0);
    }

    /** {@code max_failures}, as it was last set. */
    @Nullable
    Share budget() {
        return tuning().maxFailures() != null
                ? tuning().maxFailures()
                : spec().controls().failures().most();
    }

    int window() {
        return tuning().over(spec().pacing()).window().outOf(answered());
    }

    @Nullable
    Instant notAfterOf(RolloutBatch batch) {
        return batch.status()
                .checkpoint()
                .controls()
                .tuning()
                .notAfterOver(source.spec(batch.jid()).controls());
    }

    /** The changes to the first request that make it one for just those minions, with all that operators have changed since. The calendar and {@code not_after} are those of {@code timed}. */
    Map<String, @Nullable Object> changesFor(List<MinionStanding> chosen, RolloutBatch timed) {
        BatchSpec spec = spec();
        Set<MinionId> ids = chosen.stream().map(MinionStanding::id).collect(Collectors.toCollection(TreeSet::new));
        Stream<MinionId> listed = spec.target().names().stream().filter(ids::contains);
        List<String> names = Stream.concat(listed, ids.stream())
                .distinct()
                .map(MinionId::value)
                .toList();
        var changes = new LinkedHashMap<String, @Nullable Object>();
        if (BY_NAME.contains(spec.target().type())
                && chosen.stream()
                        .flatMap(minion -> minion.runs().stream())
                        .noneMatch(run -> run.hasReason(Reason.Code.NOT_IN_TARGET))) {
            changes.put("expr_form", null);
            changes.put("limit_to", null);
            changes.putAll(Map.of("tgt", names, "tgt_type", Target.LIST));
        } else {
            changes.put("limit_to", names);
        }
        if (spec.hasFirstRules() && changesMinions(spec)) {
            changes.put("dry_run", false); // it ran for real, and could not say so
        }
        changes.put("calendar", timed.calendar());
        if (timed.calendar() == null) {
            changes.put("reserve", null);
        }
        applyTuning(changes);
        changes.put("not_after", Objects.toString(notAfterOf(timed), null));
        return changes;
    }

    /** A {@code not_after} that has passed would let nobody start. */
    void setTimes(Map<String, @Nullable Object> changes, RolloutBatch timed, RetryRequest asked, Instant now) {
        Instant end = notAfterOf(timed);
        if (end != null && !now.isBefore(end)) {
            changes.put("not_after", null);
        }
        asked.setTimes(changes);
    }

    private static boolean changesMinions(BatchSpec spec) {
        return spec.steps().stream()
                .anyMatch(job -> job.place().isWork()
                        && job.place().runOn() == null
                        && !job.call().isDryRun());
    }

    /** An operator's last word counts: a window made smaller stays so. */
    private void applyTuning(Map<String, @Nullable Object> changes) {
        Tuning tuning = tuning();
        changes.putAll(tuning.asFields());
        if (tuning.window() != null) {
            Stream<WindowSize> sizes = Stream.concat(spec().controls().stages().stream(), Stream.of(tuning.window()));
            changes.put("batch", sizes.map(WindowSize::toString).toList());
        }
        if (tuning.maxFailures() != null) {
            changes.put("failhard", null);
        }
    }

    BatchRequest request(Map<String, ?> changes) {
        return BatchRequest.keptBy(source.request(first().jid()), Field.KeptBy.RETRY, changes);
    }
}
