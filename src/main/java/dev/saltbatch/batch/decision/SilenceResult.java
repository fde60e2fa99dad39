package dev.saltbatch.batch.decision;

import org.jspecify.annotations.Nullable;

/** The silence's id, or else why it was not set. */
public record SilenceResult(@Nullable String id, @Nullable String problem) {}
