package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the request for minions that have come back. They go on where the rollout has got to. */
record CatchUp(Tries tries) {
    private static final Duration FIRST_REST = Duration.ofSeconds(5);
    private static final Duration LONGEST_REST = Duration.ofHours(6);

    /** A minion can answer a ping and yet be down in its catch-up, as in {@code minion_blackout}. Each time, its next is put off for longer. */
    Instant earliestFor(MinionStanding minion) {
        List<Jid> inVain = minion.runs().stream()
                .filter(run -> run.outcome().kind() == BatchKind.CATCH_UP && run.state() == MinionState.DOWN)
                .map(Run::batch)
                .toList();
        if (inVain.isEmpty()) {
            return Instant.EPOCH;
        }
        Duration rest = FIRST_REST.multipliedBy(1L << (2 * Math.min(inVain.size() - 1, 10)));
        RolloutBatch last = tries.batch(inVain.get(inVain.size() - 1));
        return requireNonNull(last.status().finishedAt()).plus(Collections.min(List.of(rest, LONGEST_REST)));
    }

    /** The last batch for that minion that a person has asked for. Its times and its first step hold for the catch-up. */
    RolloutBatch missedBy(MinionStanding minion) {
        return tries.batch(minion.last(run -> run.outcome().kind() != BatchKind.CATCH_UP)
                .orElseThrow()
                .batch());
    }

    boolean isTooLate(MinionStanding minion, Instant now) {
        Instant end = tries.notAfterOf(missedBy(minion));
        return end != null && !now.isBefore(end);
    }

    /** With {@code approve_stages}, a catch-up that begins a stage waits for an approval, as the first batch would have. */
    boolean needsApproval() {
        return tries.spec().controls().approveStages() && StagesLeft.of(tries).beginsAStage();
    }

    /** All those minions have missed the same batch. */
    BatchRequest request(List<MinionStanding> back) {
        RolloutBatch missed = missedBy(back.get(0));
        Map<String, @Nullable Object> changes = tries.changesFor(back, missed);
        Stream.of("not_before", "max_down").forEach(field -> changes.put(field, null));
        if (missed.calendar() == null) { // a retry that was to run at once is no licence for any later time
            changes.keySet().removeAll(List.of("calendar", "reserve"));
        }
        if (tries.answered() > 0) {
            keepTheWindow(changes);
            keepTheBudget(changes);
        }
        if (needsApproval()) {
            changes.put("approval", true);
        }
        if (back.size() == 1) {
            changes.put("group_order", null); // it may lack the grain, and then that would look mistyped
        }
        changes.put("from_step", firstSteps(back, tries.source().spec(missed.jid())));
        return tries.request(changes);
    }

    /** Shares become the counts that they came to. */
    private void keepTheWindow(Map<String, @Nullable Object> changes) {
        List<Integer> stages = StagesLeft.of(tries).sizes();
        changes.put(
                "batch",
                Stream.concat(stages.stream(), Stream.of(tries.window())).toList());
        if (stages.isEmpty()) {
            changes.put("approve_stages", null);
        }
        Controls.Groups groups = tries.spec().controls().groups();
        if (groups != null && groups.limit() != null) {
            changes.put("group_limit", groups.limit().outOf(tries.answered()));
        }
    }

    /** It gets what is left of the failure budget, or minions that come back one by one could all fail. */
    private void keepTheBudget(Map<String, @Nullable Object> changes) {
        for (RolloutBatch batch : tries.batches()) {
            Checkpoint checkpoint = batch.status().checkpoint();
            if (checkpoint.answered() > 0 && checkpoint.budget().left() != null) {
                changes.put("max_failures", checkpoint.budget().left());
                changes.put("failhard", null);
            }
        }
    }

    private static @Nullable Map<String, Integer> firstSteps(List<MinionStanding> back, BatchSpec missed) {
        var steps = new TreeMap<String, Integer>();
        back.stream()
                .map(MinionStanding::id)
                .filter(minion -> missed.firstStepOf(minion) > 1)
                .forEach(minion -> steps.put(minion.value(), missed.firstStepOf(minion)));
        return steps.isEmpty() ? null : steps;
    }
}
