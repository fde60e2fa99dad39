package dev.saltbatch.batch;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at one step ended on one minion.
 *
 * @param state succeeded, failed or timed out
 * @param returned none if no return came
 */
public record Attempt(
        MinionId minion,
        int step,
        int attempt,
        Jid jid,
        MinionState state,
        @Nullable Reason reason,
        @Nullable JobReturn returned,
        boolean late,
        Instant startedAt,
        Instant finishedAt) {}
