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
 * @param peer the returns come from every peer, but the record of the publish and the witness only from this one, if one is named
 */
public record CacheRead(
        Jid jid,
        Set<MinionId> minions,
        @Nullable Jid witness,
        @Nullable String peer) {
    public CacheRead(Jid jid, Set<MinionId> minions, @Nullable Jid witness) {
        this(jid, minions, witness, null);
    }
}
