package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.model.MinionId;
import java.util.ArrayList;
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

    /** Whether there is anything to watch, and to undo. A drain on an executor is no change, unless no step changes the minion itself. */
    public boolean mayHaveChanged() {
        return ranAnyOfFirst(List.of(StepsRun::changesItself, StepsRun::changes, step -> true));
    }

    /** Whether it has run any of these jobs, or began after them all. */
    public boolean tried(List<Integer> jobs) {
        return jobs.stream().noneMatch(this::isItsStep) || jobs.stream().anyMatch(job -> isItsStep(job) && ran(job));
    }

    /** The jobs that may be the heart of the change, although a condition can pass them over. A restart, or an {@code onlyif} after other work, only follows it. Steps with {@code onlyif} in a row are branches. */
    public static List<Integer> conditionalWork(BatchSpec spec) {
        var jobs = new ArrayList<Integer>();
        boolean afterWork = false;
        for (int job = 1; job <= spec.steps().size(); job++) {
            Step step = spec.steps().get(job - 1);
            if (spec.placeOf(job).isWork() && changesItself(step)) {
                Place.Kind before = job > 1 ? spec.placeOf(job - 1).kind() : Place.Kind.JOB;
                boolean leads = !afterWork && (jobs.isEmpty() || !step.restarts());
                if ((before == Place.Kind.UNLESS && (leads || !step.restarts()))
                        || (before == Place.Kind.ONLYIF && leads)) {
                    jobs.add(job);
                }
                afterWork |= before == Place.Kind.UNLESS || (before != Place.Kind.ONLYIF && !step.mayBeMereCheck());
            }
        }
        return jobs;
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
