package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The clean-up that a minion's run has left undone, or has not shown to be done. That is {@code always}, or without it {@code rescue}.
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

    /** Every job of it. */
    public static List<Integer> allOf(BatchSpec spec) {
        int last = spec.steps().size();
        return IntStream.rangeClosed(1, last)
                .filter(job -> spec.placeOf(job).part() == spec.placeOf(last).part()
                        && spec.placeOf(job).kind() == Place.Kind.JOB)
                .mapToObj(job -> last - job)
                .toList();
    }

    public List<Integer> jobsIn(BatchSpec spec) {
        return jobs == null ? allOf(spec) : jobs;
    }

    /** Whether that job is owed, or is the condition of one that is. */
    public boolean needs(BatchSpec spec, int job) {
        Place place = spec.placeOf(job);
        return jobsIn(spec).stream()
                .map(back -> spec.steps().size() - back)
                .anyMatch(owed -> owed == job || (place.isCondition() && place.isSameStep(spec.placeOf(owed))));
    }
}
