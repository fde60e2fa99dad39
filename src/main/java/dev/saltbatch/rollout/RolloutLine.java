package dev.saltbatch.rollout;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Who did what and when, in a rollout or in one of its batches.
 *
 * @param by none for what happened by itself
 * @param batch none for a line of the rollout's own
 */
public record RolloutLine(
        Instant at,
        @Nullable String by,
        String kind,
        String text,
        @Nullable String comment,
        @Nullable String batch) {}
