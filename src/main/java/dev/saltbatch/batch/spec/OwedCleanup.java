package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clean-up that a minion's run has left undone, or has not shown to be done. That is the part which puts the machine back.
 *
 * @param jobs each counted back from the batch's last job, which is 0, since another try may begin with other checks; none if it is
 *     not known which
 * @param state how its steps had ended, which running the clean-up does not change
 */
public record OwedCleanup(
        @Nullable List<Integer> jobs,
        MinionState state,
        @Nullable Reason reason) {
    public boolean isEmpty() {
        return jobs != null && jobs.isEmpty();
    }

    /** Every job of it. {@code rescue} counts if there is no {@code always}, or if it alone has a step on an executor. */
    public static List<Integer> allOf(BatchSpec spec, MinionState state) {
        List<Integer> always = jobsOf(spec, Place.Part.ALWAYS);
        List<Integer> rescue = jobsOf(spec, Place.Part.RESCUE);
        boolean owesRescue = state != MinionState.SUCCEEDED
                && (always.isEmpty() || (hasExecutor(spec, rescue) && !hasExecutor(spec, always)));
        return Stream.concat(owesRescue ? rescue.stream() : Stream.empty(), always.stream())
                .map(job -> spec.steps().size() - job)
                .toList();
    }

    private static List<Integer> jobsOf(BatchSpec spec, Place.Part part) {
        return IntStream.rangeClosed(1, spec.steps().size())
                .filter(job ->
                        spec.placeOf(job).part() == part && spec.placeOf(job).kind() == Place.Kind.JOB)
                .boxed()
                .toList();
    }

    private static boolean hasExecutor(BatchSpec spec, List<Integer> jobs) {
        return jobs.stream().anyMatch(job -> spec.placeOf(job).runOn() != null);
    }

    public List<Integer> jobsIn(BatchSpec spec) {
        return jobs == null ? allOf(spec, state) : jobs;
    }

    /** Whether that job is owed, or is the condition of one that is. */
    public boolean needs(BatchSpec spec, int job) {
        Place place = spec.placeOf(job);
        return jobsIn(spec).stream()
                .map(back -> spec.steps().size() - back)
                .anyMatch(owed -> owed == job || (place.isCondition() && place.isSameStep(spec.placeOf(owed))));
    }
}
