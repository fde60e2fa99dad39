package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.model.MinionId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The batches that wait for one pool or group. After each change it is offered to them one at a time, the longest waiting first. */
final class PoolLine {

    private static final class Waiter {
        final Set<MinionId> minions = new LinkedHashSet<>();
        boolean isDueAnOffer;
    }

    /** What they wait for. */
    final Supplier<Hold> hold;

    private final Map<PoolClaim, Waiter> waiters = new LinkedHashMap<>();
    private final Set<PoolLine> withOffers;

    /**
     * Why a pool holds a batch.
     *
     * @param sentence written only if it is shown
     * @param troubled the members that hold it otherwise than by being at work
     */
    record Hold(String pool, Supplier<String> sentence, List<MinionId> troubled) {}

    PoolLine(Set<PoolLine> withOffers, Supplier<Hold> hold) {
        this.withOffers = withOffers;
        this.hold = hold;
    }

    /** With {@code yields}, it waits only for the batches before it. */
    void join(PoolClaim claim, @Nullable MinionId minion, boolean yields) {
        Waiter waiter = waiters.computeIfAbsent(claim, first -> new Waiter());
        Optional.ofNullable(minion).ifPresent(waiter.minions::add);
        if (yields) {
            waiter.isDueAnOffer = true;
            withOffers.add(this);
        }
    }

    /** Returns the minions with which it waited. */
    Set<MinionId> leave(PoolClaim claim) {
        Waiter waiter = waiters.remove(claim);
        return waiter == null ? Set.of() : waiter.minions;
    }

    boolean isEmpty() {
        return waiters.isEmpty();
    }

    void changed() {
        if (!waiters.isEmpty()) {
            waiters.values().forEach(waiter -> waiter.isDueAnOffer = true);
            withOffers.add(this);
        }
    }

    /** The batch whose turn it is, of those that have not looked since the last change. */
    Optional<PoolClaim> next() {
        return waiters.entrySet().stream()
                .filter(waiter -> waiter.getValue().isDueAnOffer)
                .map(Map.Entry::getKey)
                .min(Comparator.comparingLong(claim -> claim.ticketFor(this)));
    }
}
