package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/**
 * How a minion's steps ended, kept while its clean-up runs.
 *
 * @param work the attempt that they ended with
 * @param onlyElsewhere whether a job may still be at work, so that only steps with {@code run_on} follow
 * @param leftOut whether a step has been left out for that reason
 * @param trouble why a clean-up step failed, if one did
 */
public record Ending(
        MinionState state,
        @Nullable Reason reason,
        MinionRecord.Work work,
        @Nullable Integer retcode,
        boolean onlyElsewhere,
        boolean leftOut,
        boolean rescued,
        @Nullable String trouble) {
    public Ending leavingOut() {
        return new Ending(state, reason, work, retcode, onlyElsewhere, true, rescued, trouble);
    }

    public Ending afterRescue() {
        return new Ending(state, reason, work, retcode, onlyElsewhere, leftOut, !leftOut, trouble);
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
                trouble == null ? why : trouble + " " + why);
    }

    public Ending afterLateReturn(int itsRetcode) {
        return new Ending(state, reason, work, itsRetcode, onlyElsewhere, leftOut, rescued, trouble);
    }
}
