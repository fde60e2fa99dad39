package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.request.BatchRequest;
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
        RolloutBatch last = tries.batches().stream()
                .filter(batch -> batch.jid().equals(inVain.get(inVain.size() - 1)))
                .findFirst()
                .orElseThrow();
        return requireNonNull(last.status().finishedAt()).plus(Collections.min(List.of(rest, LONGEST_REST)));
    }

    BatchRequest request(List<MinionStanding> back) {
        Controls controls = tries.spec().controls();
        Map<String, @Nullable Object> changes = tries.changesFor(back);
        Stream.of("not_before", "max_down").forEach(field -> changes.put(field, null));
        if (tries.answered() > 0) {
            keepTheWindow(changes, controls);
            keepTheBudget(changes);
        }
        if (back.size() == 1) {
            changes.put("group_order", null); // it may lack the grain, and then that would look mistyped
        }
        changes.put("from_step", firstSteps(back));
        return tries.request(changes);
    }

    /** Shares become the counts that they came to. The stages are not gone through again once the change has come past them. */
    private void keepTheWindow(Map<String, @Nullable Object> changes, Controls controls) {
        boolean isProven = tries.minions().stream().anyMatch(minion -> minion.standing() == Standing.DONE)
                && tries.batches().stream()
                        .map(batch -> batch.status().checkpoint().stage())
                        .anyMatch(stage -> stage.number() > controls.stages().size());
        Stream<Integer> stages =
                isProven ? Stream.empty() : controls.stages().stream().map(size -> size.outOf(tries.answered()));
        changes.put("batch", Stream.concat(stages, Stream.of(tries.window())).toList());
        if (isProven) {
            changes.put("approve_stages", null);
        }
        if (controls.groups() != null && controls.groups().limit() != null) {
            changes.put("group_limit", controls.groups().limit().outOf(tries.answered()));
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

    /** Each begins where it would have in the last batch that a person has asked for. */
    private @Nullable Map<String, Integer> firstSteps(List<MinionStanding> back) {
        var steps = new TreeMap<String, Integer>();
        for (MinionStanding minion : back) {
            minion.last(run -> run.outcome().kind() != BatchKind.CATCH_UP)
                    .map(run -> tries.source().spec(run.batch()).firstStepOf(minion.id()))
                    .filter(step -> step > 1)
                    .ifPresent(step -> steps.put(minion.id().value(), step));
        }
        return steps.isEmpty() ? null : steps;
    }
}
