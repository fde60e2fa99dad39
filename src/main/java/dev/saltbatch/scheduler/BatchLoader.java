package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.Batch;
import dev.saltbatch.batch.Input;
import dev.saltbatch.batch.MasterContext;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.pool.StoredPools;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.SaltMaster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings in what waits in the database: new and interrupted batches, commands, pools, and the owners of late returns. */
final class BatchLoader {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final long STRAY_BYTES = 8L << 20;
    private static final Logger log = LoggerFactory.getLogger(BatchLoader.class);

    private final SaltMaster master;
    private final OwnerStore store;
    private final MasterContext masterContext;
    private final SetAsideBatches setAsideBatches;
    private final Map<OwnerStore.MinionJob, JobReturn> strays = new LinkedHashMap<>();
    private final List<OwnerStore.Pending> applied = new ArrayList<>();

    private long strayBytes;
    private boolean polledBefore;
    private String poolsRevision = "";
    private Restrictions restrictions = Restrictions.NONE;

    /** The batches that were stored before this owner began, until each is taken up. */
    private final Set<Jid> inherited = new HashSet<>();

    private Instant nextPoll = Instant.EPOCH;

    BatchLoader(SaltMaster master, OwnerStore store, MasterContext masterContext, SetAsideBatches setAsideBatches) {
        this.master = master;
        this.store = store;
        this.masterContext = masterContext;
        this.setAsideBatches = setAsideBatches;
    }

    /** A return under no live batch's JID: somebody else's, or a late one for a batch that has finished. */
    void stray(BusEvent.Returned returned) {
        strays.putIfAbsent(new OwnerStore.MinionJob(returned.jid(), returned.minion()), returned.value());
        strayBytes += returned.bytes();
        if (strayBytes > STRAY_BYTES) {
            pollSoon();
        }
    }

    void pollSoon() {
        nextPoll = Instant.EPOCH;
    }

    Instant nextPoll() {
        return nextPoll;
    }

    void poll(LiveBatches batches, Instant now) {
        if (now.isBefore(nextPoll)) {
            return;
        }
        OwnerStore.PendingWork pendingWork = store.pendingWork(master.name());
        if (!polledBefore) {
            inherited.addAll(pendingWork.batches());
            polledBefore = true;
        }
        if (!restrictions.equals(pendingWork.restrictions())) {
            restrictions = pendingWork.restrictions();
            batches.tellAll(new Input.Restricted(restrictions));
        }
        setAsideBatches.forgetAllBut(pendingWork.batches());
        for (OwnerStore.Pending pending : pendingWork.commands()) {
            if (pending.command().kind() == Command.Kind.CANCEL
                    || pending.command().kind() == Command.Kind.KILL) {
                setAsideBatches.cancelled(pending.batch());
            }
        }
        for (Jid jid : pendingWork.batches()) {
            if (batches.find(jid) == null && !setAsideBatches.holds(jid)) {
                takeUp(jid, batches, now);
            }
        }
        if (!poolsRevision.equals(
                pendingWork.poolsRevision())) { // after the batches, whose slots are the members' places
            StoredPools.OfMaster pools = store.pools(master.name());
            masterContext.poolLedger().obey(master.name(), pools.readable(), pools.unreadable());
            poolsRevision = pendingWork.poolsRevision();
        }
        deliverStrays(batches, now);
        for (OwnerStore.Pending pending : pendingWork.commands()) {
            LiveBatches.Live live = batches.find(pending.batch());
            if (live != null && pending.command().kind() == Command.Kind.RESUME) {
                unlessUnreadable(
                        live.jid, () -> batches.tell(live, new Input.NewCredentials(store.credentials(live.jid))));
            }
        }
        // Nothing below can fail on the database, so no command is applied twice.
        for (OwnerStore.Pending pending : pendingWork.commands()) {
            LiveBatches.Live live = batches.find(pending.batch());
            if (live != null) {
                batches.tell(live, new Input.Commanded(pending.command()));
            }
            if (live != null || !pendingWork.batches().contains(pending.batch())) {
                applied.add(pending);
            }
        }
        nextPoll = now.plus(POLL);
    }

    private static void unlessUnreadable(Jid batch, Runnable work) {
        try {
            work.run();
        } catch (StoreUnavailable e) {
            throw e;
        } catch (RuntimeException e) {
            BatchLog.write(log.atError().setCause(Redacted.of(e)), batch, "A part of it cannot be read.");
        }
    }

    private void takeUp(Jid jid, LiveBatches batches, Instant now) {
        try {
            StoredBatch stored = load(jid);
            masterContext.holdAsStored(stored);
            var batch = new Batch(stored, masterContext, now);
            batch.take(new Input.Restricted(restrictions), now);
            if (setAsideBatches.isHopeless(jid)) {
                batch.take(new Input.GivenUp(), now);
            } else if (inherited.remove(jid)) {
                batch.take(new Input.Inherited(), now);
            }
            batches.add(jid, batch);
        } catch (StoreUnavailable e) {
            throw e;
        } catch (RuntimeException e) {
            setAsideBatches.admit(jid, e);
        }
    }

    /** A batch whose request cannot be read is taken up only to carry out a cancel. Until then its minions keep their slots. */
    private StoredBatch load(Jid jid) {
        StoredBatch stored;
        try {
            stored =
                    setAsideBatches.isHopeless(jid) ? store.loadWithoutRequest(jid, master.profile()) : store.load(jid);
        } catch (StoreUnavailable e) {
            throw e;
        } catch (RuntimeException unreadable) {
            stored = store.loadWithoutRequest(jid, master.profile());
            if (!stored.isCancelled() && !setAsideBatches.isCancelled(jid)) {
                masterContext.holdAsStored(stored);
                throw unreadable;
            }
        }
        if (stored.isCancelled()) {
            setAsideBatches.cancelled(jid);
        }
        return stored;
    }

    private void deliverStrays(LiveBatches batches, Instant now) {
        if (strays.isEmpty()) {
            return;
        }
        for (StoredBatch stored : store.awaitingLateReturns(master.name(), master.profile(), strays.keySet())) {
            unlessUnreadable(stored.jid(), () -> deliverStrays(stored, batches, now));
        }
        strays.clear();
        strayBytes = 0;
    }

    private void deliverStrays(StoredBatch stored, LiveBatches batches, Instant now) {
        LiveBatches.Live live = batches.add(stored.jid(), new Batch(stored, masterContext, now));
        for (MinionRecord minion : stored.minions()) {
            Jid jid = minion.work() == null ? null : minion.work().jid();
            MinionId worker = minion.work() == null
                    ? minion.id()
                    : requireNonNullElse(
                            stored.spec().placeOf(minion.work().step()).executor(), minion.id());
            JobReturn value = jid == null ? null : strays.get(new OwnerStore.MinionJob(jid, worker));
            if (jid != null && value != null) {
                batches.tell(live, new Input.Returned(jid, worker, value));
            }
        }
    }

    /** The commands that the next commit carries out. One whose batch has been set aside since stays stored. */
    List<OwnerStore.Pending> takeApplied() {
        List<OwnerStore.Pending> taken = applied.stream()
                .filter(pending -> !setAsideBatches.holds(pending.batch()))
                .toList();
        applied.clear();
        return taken;
    }
}
