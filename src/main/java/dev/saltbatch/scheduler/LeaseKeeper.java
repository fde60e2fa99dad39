package dev.saltbatch.scheduler;

import dev.saltbatch.salt.JidSource;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this replica's leases alive, takes its share of the masters, and gives up what exceeds it. */
final class LeaseKeeper {
    static final Duration TERM = Duration.ofSeconds(8);
    static final Duration INTERVAL = Duration.ofSeconds(1);

    /** How long a hand-over waits for replies. A slice left without one has to be settled from evidence. */
    static final Duration HAND_OVER = Duration.ofSeconds(1);

    /** We stop publishing this long before another replica may take over. */
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private static final Logger log = LoggerFactory.getLogger(LeaseKeeper.class);

    private final String replica;
    private final List<String> masters;
    private final LeaseStore store;
    private final JidSource jids;
    private final InstantSource clock;
    private final Consumer<HeldLease> starter;
    private final Map<String, HeldLease> heldLeases = new ConcurrentHashMap<>();

    LeaseKeeper(
            String replica,
            List<String> masters,
            LeaseStore store,
            JidSource jids,
            InstantSource clock,
            Consumer<HeldLease> starter) {
        this.replica = replica;
        this.masters = masters;
        this.store = store;
        this.jids = jids;
        this.clock = clock;
        this.starter = starter;
    }

    void tick() {
        Instant validUntil = clock.instant().plus(TERM).minus(MARGIN); // counted from before the database saw it
        LeaseStore.Standing standing = store.renew(replica, masters, TERM);
        jids.useReplicaNumber(standing.number());
        for (HeldLease heldLease : heldLeases.values()) {
            if (standing.held().contains(heldLease.lease())) {
                heldLease.extend(validUntil);
            } else {
                heldLease.end();
            }
        }
        heldLeases.values().removeIf(HeldLease::hasEnded);
        standing.held().stream()
                .filter(lease -> !heldLeases.containsKey(lease.master()))
                .forEach(store::release); // left by a loop that could not release it, or a reply that was lost

        int share = (masters.size() + standing.peers() - 1) / standing.peers();
        for (String master : masters) {
            if (heldLeases.size() < share
                    && !heldLeases.containsKey(master)
                    && !standing.taken().contains(master)) {
                store.acquire(master, replica, TERM).ifPresent(lease -> begin(lease, validUntil));
            }
        }
        masters.stream()
                .map(heldLeases::get)
                .filter(Objects::nonNull)
                .skip(share)
                .forEach(heldLease -> heldLease.handOver(clock.instant().plus(HAND_OVER)));
    }

    private void begin(Lease lease, Instant validUntil) {
        log.info("Running the batches of master {} (epoch {}).", lease.master(), lease.epoch());
        var heldLease = new HeldLease(lease, validUntil, clock);
        heldLeases.put(lease.master(), heldLease);
        starter.accept(heldLease);
    }

    /** Stops counting as a peer, so that the others take all masters, and hands each over. */
    void leave() {
        try {
            store.leave(replica);
        } finally {
            heldLeases.values().forEach(held -> held.handOver(clock.instant().plus(HAND_OVER)));
        }
    }
}
