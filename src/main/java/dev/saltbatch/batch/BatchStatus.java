package dev.saltbatch.batch;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The part of a batch that changes, apart from its minions.
 *
 * @param window the number of slots, once the ping has fixed it
 */
public record BatchStatus(
        BatchState state,
        @Nullable Reason reason,
        @Nullable Integer window,
        Counts counts,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        Checkpoint checkpoint) {

    /** A batch that is stored, and that its master's owner has not looked at yet. */
    public static BatchStatus accepted() {
        return new BatchStatus(BatchState.PINGING, null, null, Counts.NONE, null, null, Checkpoint.NEW);
    }
}
