package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.OwedCleanup;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a minion's steps ended, kept while its clean-up runs.
 *
 * @param work the attempt that they ended with
 * @param onlyElsewhere whether a job may still be at work, so that only steps with {@code run_on} follow
 * @param leftOut whether a step has been left out for that reason
 * @param trouble why a clean-up step failed, if one did
 * @param owed as in {@link OwedCleanup}
 */
public record Ending(
        MinionState state,
        @Nullable Reason reason,
        MinionRecord.Work work,
        @Nullable Integer retcode,
        boolean onlyElsewhere,
        boolean leftOut,
        boolean rescued,
        @Nullable String trouble,
        @Nullable List<Integer> owed) {
    public Ending leavingOut() {
        return new Ending(state, reason, work, retcode, onlyElsewhere, true, rescued, trouble, owed);
    }

    public Ending afterRescue() {
        return new Ending(state, reason, work, retcode, onlyElsewhere, leftOut, !leftOut, trouble, owed);
    }

    public Ending afterFailure(String why, boolean mayBeAtWork) {
        return new Ending(
                state,
                reason,
                work,
                retcode,
                onlyElsewhere || mayBeAtWork,
                leftOut,
                rescued,
                trouble == null ? why : trouble + " " + why,
                owed);
    }

    public Ending afterLateReturn(int itsRetcode) {
        return new Ending(state, reason, work, itsRetcode, onlyElsewhere, leftOut, rescued, trouble, owed);
    }

    /** These jobs have succeeded, or were passed over. */
    public Ending after(Predicate<Integer> isDone) {
        return new Ending(
                state,
                reason,
                work,
                retcode,
                onlyElsewhere,
                leftOut,
                rescued,
                trouble,
                owed == null ? null : owed.stream().filter(isDone.negate()).toList());
    }

    /** A clean-up that was stored without its jobs is owed as a whole if any of it has failed. */
    public OwedCleanup owedCleanup() {
        return new OwedCleanup(owed == null && trouble == null ? List.of() : owed, state, reason);
    }
}
