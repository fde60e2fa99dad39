package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.PoolChanges;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.state.StoredPool;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pools of one master, and the places that all its batches hold in them. Like a batch, it has no I/O and no clock. Places are
 * not stored: they follow from the minions that have a slot. So a place is taken in the commit that grants the slot, and the next
 * owner finds it there.
 */
public final class PoolLedger {

    final PoolCalls calls;

    /** The lines in which a batch has yet to look at a change. */
    final Set<PoolLine> withOffers = new LinkedHashSet<>();

    private final Map<String, Pool> pools = new LinkedHashMap<>();
    private final Map<Jid, PoolClaim> claims = new LinkedHashMap<>();
    private final Set<Jid> toWake = new LinkedHashSet<>();
    private @Nullable Reason obstacle;
    private long tickets;

    public PoolLedger(MasterProfile master, Supplier<Jid> freshJids, RandomGenerator random) {
        calls = new PoolCalls(master, freshJids, random);
    }

    /** Comes before anything else that happens at a new time. */
    public void setTime(Instant now) {
        calls.setTime(now);
    }

    /** Takes in the master's pools as they are now. Nobody can tell the members of one that is {@code unreadable}, so that holds every minion. */
    public void obey(String master, List<StoredPool> stored, List<String> unreadable) {
        Set<String> ids = stored.stream().map(StoredPool::id).collect(Collectors.toSet());
        pools.entrySet().stream()
                .filter(pool -> !ids.contains(pool.getKey()))
                .forEach(pool -> pool.getValue().close());
        boolean isNews = pools.keySet().retainAll(ids);
        for (StoredPool one : stored) {
            isNews |= pools.computeIfAbsent(one.id(), id -> new Pool(one, master, this))
                    .obey(one, master);
        }
        Reason before = obstacle;
        obstacle = unreadable.isEmpty()
                ? null
                : Reason.Code.POOL.because("Pool " + unreadable.get(0)
                        + " cannot be read. If its key is missing, add that to saltbatch.other-encryption-keys.");
        if (isNews || !Objects.equals(before, obstacle)) {
            claims.values().forEach(PoolClaim::poolsChanged);
            toWake.addAll(claims.keySet());
            for (Pool pool : pools.values()) {
                pool.members().forEach(member -> pool.change(member, () -> {}));
                pool.tellAll();
            }
        }
    }

    Collection<Pool> pools() {
        return pools.values();
    }

    @Nullable
    Reason obstacle() {
        return obstacle;
    }

    /** For a batch that is taken up, or that cannot be run: its stored rows say what it holds. */
    public PoolClaim holdAsStored(StoredBatch batch) {
        var claim = new PoolClaim(batch, this);
        PoolClaim earlier = claims.put(batch.jid(), claim);
        batch.minions().stream()
                .filter(minion -> minion.state() == MinionState.RUNNING)
                .forEach(minion -> claim.take(minion.id()));
        if (earlier != null) {
            earlier.leaveLines();
            earlier.giveAllBack();
        }
        return claim;
    }

    /** For a batch that is no longer in memory. Its minions keep their places. */
    public void stopWaking(Jid batch) {
        toWake.remove(batch);
        claims.computeIfPresent(batch, (same, claim) -> {
            claim.leaveLines();
            return claim.hasPlaces() ? claim : null;
        });
    }

    /** A batch that makes the member of that pool unavailable. */
    @Nullable
    Jid holderOf(MinionId minion, Pool pool) {
        return claims.values().stream()
                .filter(claim -> claim.hasPlace(minion) && claim.countsIn(pool))
                .map(claim -> claim.batch)
                .findFirst()
                .orElse(null);
    }

    long takeTicket() {
        return ++tickets;
    }

    void wake(Jid batch) {
        toWake.add(batch);
    }

    /** A batch that may now go on, or that waits for another reason than before. Advancing it removes the cause. */
    public @Nullable Jid nextToWake() {
        while (!withOffers.isEmpty()) {
            PoolLine line = withOffers.iterator().next();
            PoolClaim claim = line.next().orElse(null);
            if (claim != null) {
                claim.offer(line);
                toWake.remove(claim.batch);
                return claim.batch;
            }
            withOffers.remove(line);
        }
        Jid next = toWake.stream().findFirst().orElse(null);
        toWake.remove(next);
        return next;
    }

    /** A return that is no batch's. */
    public void answered(Jid jid, MinionId minion, JobReturn answer) {
        pools.values().forEach(pool -> pool.answered(jid, minion, answer));
    }

    public void signedIn(MinionId minion) {
        pools.values().forEach(pool -> pool.census.signedIn(minion));
    }

    /** Events were, or may have been, missed. */
    public void gap() {
        calls.gap();
        for (Pool pool : pools.values()) {
            pool.census.gap();
            pool.checks.gap();
        }
    }

    /** Lets time pass. It comes before the batches are advanced. */
    public void advance(StreamStatus stream) {
        calls.advance(stream);
        pools.values().forEach(Pool::advance);
    }

    /** The publishes to make, once the batches have decided. None needs a commit. */
    public List<PoolCalls.Outgoing> decide() {
        for (Pool pool : pools.values()) {
            pool.census.decide();
            pool.checks.decide();
        }
        return calls.takeOutgoing();
    }

    public Instant nextWake() {
        return Stream.concat(calls.wakeTimes(), pools.values().stream().flatMap(Pool::wakeTimes))
                .filter(calls.now()::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    public boolean hasChanges() {
        return pools.values().stream().anyMatch(Pool::hasChanges);
    }

    /** They must be committed no later than the batches' decisions so far, or a crash could lose that a member has failed. */
    public List<PoolChanges> takeChanges() {
        return pools.values().stream()
                .filter(Pool::hasChanges)
                .map(Pool::takeChanges)
                .toList();
    }

    /** Whether nothing of any batch is left in memory. */
    public boolean holdsNoBatch() {
        return claims.isEmpty();
    }
}
