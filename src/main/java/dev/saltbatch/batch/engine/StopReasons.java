package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Step;

/** The two reasons to stop a job. Neither says that it has stopped: a minion shows it while its job is still there. */
final class StopReasons {
    static final Reason KILLED = Reason.Code.KILLED.because("The batch was cancelled with kill.");

    private StopReasons() {}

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
