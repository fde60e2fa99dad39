package dev.saltbatch.batch.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of a batch's history.
 *
 * @param by who did it; none for what the batch did by itself
 */
public record HistoryEntry(
        int number,
        Instant at,
        @Nullable String by,
        Kind kind,
        String text,
        @Nullable String comment) {
    /** What happened. */
    public enum Kind {
        SUBMITTED,
        STARTED,
        STAGE_ENDED,
        AWAITING_APPROVAL,
        PAUSED,
        HELD,
        RESUMED,
        APPROVED,
        CHANGED,
        CANCELLED,
        STOPPED,
        LATE_RETURN,
        OUTAGE,
        WINDOW_CLOSED,
        WINDOW_OPENED,
        GATE_CLOSED,
        GATE_OPENED,
        POOL_FULL,
        POOL_FREED,
        POOLS_IGNORED,
        SILENCE_FAILED,
        CLEANUP_FAILED,
        FINISHED
    }
}
