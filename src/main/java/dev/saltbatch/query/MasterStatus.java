package dev.saltbatch.query;

import dev.saltbatch.salt.PeerStatus;
import dev.saltbatch.salt.SaltMaster;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A master, and what is wrong with it.
 *
 * @param stream how its events come, while they do
 * @param owner the replica that runs its batches
 * @param peers at least one
 */
public record MasterStatus(
        String master,
        @Nullable String problem,
        @Nullable String stream,
        @Nullable String owner,
        List<PeerStatus> peers) {
    static MasterStatus unowned(SaltMaster master) {
        String problem = "No replica is running its batches.";
        return new MasterStatus(
                master.name(),
                problem,
                null,
                null,
                master.peerNames().stream()
                        .map(name -> new PeerStatus(name, problem, null))
                        .toList());
    }
}
