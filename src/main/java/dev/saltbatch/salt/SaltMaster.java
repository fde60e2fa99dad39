package dev.saltbatch.salt;

import dev.saltbatch.batch.master.MasterProfile;
import java.time.Duration;
import java.util.List;

/**
 * One master as batches see it: one name, one lease and one set of slots.
 *
 * @param publishSpacing the least time from one publish to the next
 * @param deafAfter how long a stream may be silent, when an event is known to be on the bus, before it counts as deaf
 * @param peers the Salt masters that serve its minions; mostly there is one
 */
public record SaltMaster(
        String name, MasterProfile profile, Duration publishSpacing, Duration deafAfter, List<SaltPeer> peers) {
    public List<String> peerNames() {
        return peers.stream().map(SaltPeer::name).toList();
    }
}
