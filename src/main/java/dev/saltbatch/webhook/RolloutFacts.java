package dev.saltbatch.webhook;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A line of a rollout's history, and the rollout as it stood then.
 *
 * @param batch its latest
 * @param counts by standing
 * @param failed the first {@link #NAMED} minions that failed or timed out
 */
public record RolloutFacts(
        @Nullable String by,
        String text,
        @Nullable String comment,
        String state,
        @Nullable String reason,
        @Nullable String reasonCode,
        String batch,
        List<String> approvedBy,
        int awaited,
        @Nullable Instant waitsUntil,
        Map<String, Integer> counts,
        List<String> failed) {
    public static final int NAMED = 10;
}
