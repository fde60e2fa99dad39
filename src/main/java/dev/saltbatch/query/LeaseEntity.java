package dev.saltbatch.query;

import dev.saltbatch.salt.PeerStatus;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A master's lease, as far as callers see it. Taking and renewing it are locks, and so are in SQL. */
@Entity(name = "Lease")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@Immutable
class LeaseEntity {
    @Id
    private String master;

    private @Nullable String owner;
    private Instant expiresAt;
    private @Nullable String problem;
    private @Nullable String stream;
    private @Nullable String peers;

    protected LeaseEntity() {}

    /** A peer that the owner has said nothing of shares the master's problem. */
    MasterStatus toStatus(List<String> peerNames) {
        List<PeerStatus> reported = peers == null ? List.of() : List.of(StoredJson.read(peers, PeerStatus[].class));
        return new MasterStatus(
                master,
                problem,
                stream,
                owner,
                peerNames.stream()
                        .map(name -> reported.stream()
                                .filter(peer ->
                                        peerNames.size() > 1 && peer.name().equals(name))
                                .findFirst()
                                .orElse(new PeerStatus(name, problem, stream)))
                        .toList());
    }
}
