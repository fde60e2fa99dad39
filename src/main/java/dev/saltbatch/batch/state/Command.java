package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.spec.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * What an operator asks of a live batch.
 *
 * @param pauseId for a resume or an approval: the one pause that it may end
 * @param identity for a change: the stable identity of who asks
 */
public record Command(
        Kind kind,
        String by,
        @Nullable Tuning tuning,
        @Nullable String comment,
        @Nullable String pauseId,
        @Nullable String identity) {
    public Command(Kind kind, String by, @Nullable Tuning tuning, @Nullable String comment, @Nullable String pauseId) {
        this(kind, by, tuning, comment, pauseId, null);
    }

    public Command(Kind kind, String by) {
        this(kind, by, null);
    }

    public Command(Kind kind, String by, @Nullable Tuning tuning) {
        this(kind, by, tuning, null, null);
    }

    /** The verb. */
    public enum Kind {
        PAUSE,
        RESUME,
        APPROVE,
        /** Cancel, in place of an approval. */
        REFUSE,
        CHANGE,
        CANCEL,
        /** Cancel, and stop the running jobs. */
        KILL,
        /** Not an operator's: its rollout holds it back, and the comment says why. */
        HOLD,
        /** Ends that hold. */
        RELEASE,
        /** Not an operator's: the service found that the database has come from a backup. */
        RESTORED;

        public boolean isAllowedIn(BatchState state) {
            return !state.isFinished()
                    && switch (this) {
                        case PAUSE -> state != BatchState.PAUSED && state != BatchState.STOPPING;
                        case RESUME, APPROVE, REFUSE -> state == BatchState.PAUSED;
                        case CHANGE, HOLD, RELEASE -> state != BatchState.STOPPING;
                        case CANCEL, KILL, RESTORED -> true;
                    };
        }
    }
}
