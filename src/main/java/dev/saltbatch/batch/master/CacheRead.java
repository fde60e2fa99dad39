package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request to read one JID from the master's job cache.
 *
 * @param minions whose returns are wanted
 * @param witness a JID that minions are known to have answered; its record shows what this job cache keeps
 */
public record CacheRead(
        Jid jid, Set<MinionId> minions, @Nullable Jid witness) {}
