package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Step;
import org.jspecify.annotations.Nullable;

/** The reasons that a minion shows while its job is being stopped, or is restarting it. None says that this has happened. */
public final class StopReasons {
    public static final Reason KILLED = Reason.Code.KILLED.because("The batch was cancelled with kill.");

    private static final Reason RESTARTING =
            Reason.Code.RESTARTING.because("Waiting for it to answer as a new process.");
    private static final Reason REBOOTING =
            Reason.Code.RESTARTING.because("Waiting for it to answer after a new boot.");

    private StopReasons() {}

    static @Nullable Reason restarting(Step step) {
        return step.reboots() ? REBOOTING : step.restarts() ? RESTARTING : null;
    }

    static Reason overdue(Step step) {
        return Reason.Code.JOB_TIMEOUT.because(
                "The job did not end within job_timeout, " + Text.seconds(requireNonNull(step.jobTimeout())) + ".");
    }

    /** The reason of a minion whose job is being stopped, without any remark that was added to it. */
    static Reason of(Watch watch) {
        return watch.minion.hasReason(Reason.Code.JOB_TIMEOUT) && watch.step.jobTimeout() != null
                ? overdue(watch.step)
                : watch.minion.hasReason(Reason.Code.KILLED) ? KILLED : requireNonNull(watch.minion.reason());
    }
}
