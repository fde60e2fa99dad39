package dev.saltbatch.batch.model;

import org.jspecify.annotations.Nullable;

/** Why something waits, or ended as it did. The text never holds arguments or returns: viewers read it. */
public record Reason(Code code, String text) {
    /** Stored, and a retry knows by it whom to take. */
    public static final Reason SILENT_SINCE_DRAWN =
            Code.NO_ANSWER.because("It was drawn for the subset, and then gave no answer to the presence ping.");

    public static final Reason WINDOW_FULL = Code.WINDOW_FULL.because("Waiting for a free slot.");
    public static final Reason PINGING = Code.PINGING.because("Waiting for an answer to the presence ping.");

    /** Learned times leave a run out by this text, since its code also marks a run whose last step alone was passed over. */
    public static final Reason UNCHANGED = Code.PASSED_OVER.because("Its work was passed over, so it is unchanged.");

    public static final Reason PUBLISHING = Code.PUBLISHING.because("A publish is on its way to the master.");

    /** The reason for programs. The API shows these names in lower case. */
    public enum Code {
        PINGING,
        WINDOW_FULL,
        BATCH_DELAY,
        BATCH_WAIT,
        STAGE,
        WAVE,
        STRICT_FAILURES,
        GROUP_LIMIT,
        GROUP_TURN,
        EXECUTOR,
        EXCLUSIVE,
        MAX_RUNNING,
        POOL,
        NOT_BEFORE,
        OUTSIDE_WINDOW,
        FROZEN,
        FITS_NO_WINDOW,
        GATE,
        GATE_FAILED,
        STAGE_WAIT,
        PAUSED,
        HELD,
        AWAITING_APPROVAL,
        CREDENTIALS_EXPIRED,
        RETRY_DELAY,
        RESTARTING,
        WAITING_ON_MINION,
        UNSTOPPABLE,
        PUBLISHING,
        CHECKING,
        SETTLING_PUBLISH,
        PEER_AWAY,
        MASTER_UNREACHABLE,
        STREAM_DOWN,
        LOGIN_REFUSED,
        CLIENT_DISABLED,
        REFUSED,
        INTERNAL_ERROR,
        NO_MATCH,
        NOBODY_ANSWERED,
        MINIONS_FAILED,
        MINIONS_DOWN,
        CANCELLED,
        KILLED,
        MAX_FAILURES,
        NOT_AFTER,
        HOLD_LIMIT,
        RESTORED,
        SUBSET,
        PREVIEW,
        NO_ANSWER,
        UNKNOWN_MINION,
        JOB_FAILED,
        STATES_FAILED,
        STATE_ERRORS,
        JOB_TIMEOUT,
        RESTART_TIMEOUT,
        JOB_GONE,
        LOST,
        DELIVERY_UNKNOWN,
        RETURN_TRIMMED,
        EXECUTOR_DOWN,
        UNSAFE_VALUE,
        CONDITION_FAILED,
        PASSED_OVER,
        CLEANUP_FAILED,
        SSH_FAILED,
        SSH_TIMEOUT,
        ONLY_TESTED,
        RETURNED_FALSE,
        UNEXPECTED,
        NOT_IN_TARGET,
        TOO_MANY_DOWN,
        WAITING_FOR_DOWN,
        WAIT_OVER,
        REPLACED,
        MINIONS_LEFT,
        ROLLED_BACK,
        ROLLBACK_FAILED;

        public Reason because(String text) {
            return new Reason(this, text);
        }
    }

    public static @Nullable String textOf(@Nullable Reason reason) {
        return reason == null ? null : reason.text();
    }

    public static @Nullable String codeOf(@Nullable Reason reason) {
        return reason == null ? null : Text.word(reason.code());
    }

    public Reason and(String sentence) {
        return new Reason(code, text + " " + sentence);
    }
}
