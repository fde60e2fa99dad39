package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.model.MinionId;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Which of the request's {@code steps} have run for one minion.
 *
 * @param lastJob the last job that it was sent
 * @param passedOver the jobs that a condition has passed over
 */
public record StepsRun(BatchSpec spec, MinionId minion, int lastJob, List<Integer> passedOver) {

    /** Whether it has had more than checks and conditions. */
    public boolean any() {
        return IntStream.rangeClosed(1, lastJob).anyMatch(job -> isItsStep(job) && ran(job));
    }

    /** Whether there is anything to undo. A drain on an executor is no change, unless no step changes the minion itself. */
    public boolean mayHaveChanged() {
        return ranAnyOfFirst(List.of(StepsRun::changesItself, StepsRun::changes, step -> true));
    }

    /** Whether it shows what the change does. This asks for more, since a step that may be a mere check does not count. */
    public boolean isCanary() {
        return ranAnyOfFirst(List.of(
                step -> step.executor() == null && !step.mayBeMereCheck(),
                StepsRun::changesItself,
                StepsRun::changes,
                step -> true));
    }

    private static boolean changes(Step step) {
        return !Functions.onlyReads(step.call());
    }

    private static boolean changesItself(Step step) {
        return step.executor() == null && changes(step);
    }

    /** The work is the steps of the first kind that the request has. */
    private boolean ranAnyOfFirst(List<Predicate<Step>> kinds) {
        if (passedOver.isEmpty() && lastJob == spec.steps().size()) {
            return true;
        }
        return kinds.stream()
                .map(kind -> IntStream.rangeClosed(1, spec.steps().size())
                        .filter(job -> isItsStep(job) && kind.test(spec.steps().get(job - 1)))
                        .boxed()
                        .toList())
                .filter(work -> !work.isEmpty())
                .findFirst()
                .map(work -> work.stream().anyMatch(this::ran))
                .orElse(true);
    }

    private boolean isItsStep(int job) {
        Place place = spec.placeOf(job);
        return place.isWork() && place.number() >= spec.firstStepOf(minion);
    }

    private boolean ran(int job) {
        return job <= lastJob && !passedOver.contains(job);
    }
}
