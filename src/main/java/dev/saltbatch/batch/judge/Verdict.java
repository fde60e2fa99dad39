package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/** How a batch ended. */
public record Verdict(BatchState state, @Nullable Reason reason) {
    public static final Verdict PASSED_OVER = new Verdict(
            BatchState.SUCCEEDED,
            Reason.Code.PASSED_OVER.because("limit_to names none of its minions, so it is passed over."));

    public static final Verdict WATCHED = new Verdict(
            BatchState.SUCCEEDED,
            Reason.Code.PASSED_OVER.because("No minion was left to run, and the watch has passed."));

    /** {@code isUnchanged} says whether the work was passed over on each minion that succeeded. */
    public static Verdict of(Counts counts, @Nullable Reason stop, boolean isLimited, boolean isUnchanged) {
        if (stop != null) {
            return new Verdict(stop.code() == Reason.Code.CANCELLED ? BatchState.CANCELLED : BatchState.FAILED, stop);
        }
        if (counts.targeted() == 0) {
            return failed(
                    Reason.Code.NO_MATCH,
                    isLimited ? "The target matched no minion of limit_to." : "The target matched no minion.");
        }
        if (counts.failed() + counts.timedOut() > 0) {
            return failed(
                    Reason.Code.MINIONS_FAILED,
                    counts.failed() + " failed and " + counts.timedOut() + " timed out, of " + counts.targeted()
                            + " targeted.");
        }
        if (counts.succeeded() == 0) {
            return failed(Reason.Code.NOBODY_ANSWERED, "No targeted minion answered.");
        }
        if (counts.down() > 0) {
            String text = counts.down() + " of " + counts.targeted() + " minions were down; all that ran succeeded.";
            return new Verdict(BatchState.PARTIAL, Reason.Code.MINIONS_DOWN.because(text));
        }
        return new Verdict(
                BatchState.SUCCEEDED,
                isUnchanged
                        ? Reason.Code.PASSED_OVER.because(
                                "The work was passed over on every minion, so nothing has changed.")
                        : null);
    }

    private static Verdict failed(Reason.Code code, String text) {
        return new Verdict(BatchState.FAILED, code.because(text));
    }
}
