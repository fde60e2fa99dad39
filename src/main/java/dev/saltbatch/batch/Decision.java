package dev.saltbatch.batch;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch decided. The changes must be committed before any call is made.
 *
 * @param forgotten JIDs whose events no longer matter
 * @param wakeAt when to ask again if nothing happens
 * @param wakeWhenHeard ask again also once the bus has been read past this time
 */
public record Decision(
        Changes changes,
        List<Publish> publishes,
        List<CacheRead> cacheReads,
        List<Jid> forgotten,
        @Nullable Instant wakeAt,
        @Nullable Instant wakeWhenHeard) {}
