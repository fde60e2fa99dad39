package dev.saltbatch.pool;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A line of a pool's history: somebody has changed or overruled it.
 *
 * @param kind {@code stored}, {@code deleted}, {@code cleared}, {@code forgotten} or {@code ignored}
 * @param batch the one in which the member had failed, or the one that has {@code ignore_pools}
 */
@Schema(name = "PoolEvent")
public record PoolEvent(
        Instant at,
        String by,
        String kind,
        @Nullable String minion,
        @Nullable String batch,
        @Nullable String comment) {}
