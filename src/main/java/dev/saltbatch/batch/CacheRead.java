package dev.saltbatch.batch;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request to read one JID from the master's job cache.
 *
 * @param minions whose returns are wanted
 * @param witness an older JID: if the cache knows it and not {@code jid}, then {@code jid} was never published
 */
public record CacheRead(
        Jid jid, Set<MinionId> minions, @Nullable Jid witness) {}
