package dev.saltbatch.schedule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a schedule did at one of its times. */
public record Firing(
        Instant dueAt, String outcome, @Nullable String batch, String text) {
    static final String LAUNCHED = "launched";
    public static final String SKIPPED = "skipped";
    static final String FAILED = "failed";
}
