package dev.saltbatch.query;

import org.jspecify.annotations.Nullable;

/**
 * A master, and what is wrong with it.
 *
 * @param stream how its events come, while they do
 * @param owner the replica that runs its batches
 */
public record MasterStatus(
        String master,
        @Nullable String problem,
        @Nullable String stream,
        @Nullable String owner) {}
