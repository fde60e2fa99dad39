package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.OwedCleanup;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the minions that may be left drained, and makes the retry that runs just their clean-up. */
record Cleanups(List<RolloutBatch> batches, List<MinionStanding> minions) {
    /** Only a run that has failed or timed out can leave a clean-up owed, though a rollback may have followed it. */
    static boolean mayBeAny(Map<Standing, Integer> counts) {
        return Standing.count(counts, Standing.FAILURES) + counts.getOrDefault(Standing.ROLLED_BACK, 0) > 0;
    }

    Drained drained() {
        return Drained.of(
                minions.stream()
                        .filter(minion ->
                                lastWord(minion).filter(this::leavesDrained).isPresent())
                        .map(MinionStanding::id),
                !choose().isEmpty());
    }

    private Optional<OwedCleanup> owedTo(MinionStanding minion) {
        return lastWord(minion).map(Run::cleanup).filter(cleanup -> !cleanup.isEmpty());
    }

    /** The last run that has drained the minion or put it back. A rollback can do that only with a step on an executor. */
    private Optional<Run> lastWord(MinionStanding minion) {
        return minion.last(run -> run.cleanup() != null
                || leavesDrained(run)
                || (run.state() == MinionState.SUCCEEDED
                        && (!run.outcome().undoes() || !onExecutors(run).isEmpty())));
    }

    /** Without a clean-up, that is a run which has ended between its first step on an executor and its last. */
    private boolean leavesDrained(Run run) {
        if (run.cleanup() != null) {
            return !run.cleanup().isEmpty();
        }
        if (run.job() == null || (run.state() != MinionState.FAILED && run.state() != MinionState.TIMED_OUT)) {
            return false;
        }
        List<Integer> jobs = onExecutors(run);
        List<StepTitle> all = jobsOf(run);
        return !jobs.isEmpty()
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

    /** The minions stay failed if their steps have failed, so that must stop nothing. Throws {@link RequestRefused} if there are none. */
    BatchRequest request(Tries tries, RetryRequest asked, Instant now) {
        List<MinionStanding> chosen = choose();
        if (chosen.isEmpty()) {
            throw RequestRefused.wrongState(
                    "Rollout " + batches.get(0).jid() + " has no clean-up left to run."
                            + (drained().minions().isEmpty()
                                    ? ""
                                    : " Check the minions that may be drained by hand: they have none, or a rollback has run there since."));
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
}
