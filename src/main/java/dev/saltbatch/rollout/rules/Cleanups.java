package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.OwedCleanup;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the minions that may be left drained, and the clean-up that each is owed. */
record Cleanups(List<RolloutBatch> batches, List<MinionStanding> minions) {
    /** Only a run that has failed or timed out can leave a clean-up owed, though a rollback may have followed it. */
    static boolean mayBeAny(Map<Standing, Integer> counts) {
        return Standing.count(counts, Standing.FAILURES) + counts.getOrDefault(Standing.ROLLED_BACK, 0) > 0;
    }

    Drained drained() {
        return Drained.of(
                minions.stream()
                        .filter(minion -> owedTo(minion).isPresent()
                                || minion.last(run -> endsBetweenExecutors(run) || putsBack(run))
                                        .filter(this::endsBetweenExecutors)
                                        .isPresent())
                        .map(MinionStanding::id),
                !choose().isEmpty());
    }

    private Optional<OwedCleanup> owedTo(MinionStanding minion) {
        return minion.last(run -> run.cleanup() != null || putsBack(run))
                .map(Run::cleanup)
                .filter(cleanup -> !cleanup.isEmpty());
    }

    /** A rollback can do that only with a step on an executor. */
    private boolean putsBack(Run run) {
        return run.state() == MinionState.SUCCEEDED
                && (!run.outcome().undoes() || !onExecutors(run).isEmpty());
    }

    /** Whether it has failed between its first step on an executor and its last, with none in its clean-up. */
    private boolean endsBetweenExecutors(Run run) {
        if (run.job() == null || (run.state() != MinionState.FAILED && run.state() != MinionState.TIMED_OUT)) {
            return false;
        }
        List<Integer> jobs = onExecutors(run);
        List<StepTitle> all = jobsOf(run);
        return !jobs.isEmpty()
                && all.get(jobs.get(jobs.size() - 1) - 1).place().part() == Place.Part.STEPS
                && run.job() >= jobs.get(0)
                && run.job() <= jobs.get(jobs.size() - 1)
                && !all.get(jobs.get(0) - 1)
                        .place()
                        .isSameStep(all.get(jobs.get(jobs.size() - 1) - 1).place());
    }

    private List<StepTitle> jobsOf(Run run) {
        return batches.stream()
                .filter(batch -> batch.jid().equals(run.batch()))
                .findFirst()
                .map(RolloutBatch::steps)
                .orElse(List.of());
    }

    private List<Integer> onExecutors(Run run) {
        List<StepTitle> all = jobsOf(run);
        return IntStream.rangeClosed(1, all.size())
                .filter(job -> all.get(job - 1).place().executor() != null)
                .boxed()
                .toList();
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
}
