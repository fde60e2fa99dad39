package dev.saltbatch.batch;

import org.jspecify.annotations.Nullable;

/**
 * What the rules must remember across a restart and nobody queries. It is stored as JSON under these names.
 *
 * @param pingJid the latest presence ping that the master took
 * @param answered the base of every percentage
 * @param slices how many slices have been decided
 * @param openSlice the slice that the master is not known to have taken, or 0
 * @param stop why no further minion starts
 * @param notes how many history entries exist
 */
public record Checkpoint(
        @Nullable String pingJid,
        int answered,
        int slices,
        int openSlice,
        @Nullable Reason stop,
        int notes) {
    static final Checkpoint NEW = new Checkpoint(null, 0, 0, 0, null, 0);
}
