package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.time.Backoff;
import dev.saltbatch.batch.time.BatchTime;
import dev.saltbatch.batch.time.ReadAllowance;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the master's job cache: after a gap, before a minion is given up, and to settle a publish. Each read brings
 * every result of its JID, so there is one at a time and it serves all three ends.
 */
public final class JobCacheReader {
    private static final Duration BETWEEN_READS = Duration.ofSeconds(1);

    /** A read under way, with the conclusions that it may draw: those whose other evidence was in when it began. */
    private record Reading(
            CacheRead read,
            List<Watch> suspects,
            OpenSlices.@Nullable Read ofSlice,
            boolean fillsGap,
            int guardRound,
            boolean peerWasAway) {}

    private final MinionTable minions;
    private final MasterLink link;
    private final ProbeMonitor probeMonitor;
    private final OpenSlices slices;
    private final RestoreGuard restoreGuard;
    private final PendingEffects pending;
    private final BatchTime time;

    private final Set<Jid> gaps = new LinkedHashSet<>();
    private final Backoff retries;
    private final ReadAllowance allowance;
    private @Nullable Reading reading;
    private Instant nextRead = Instant.EPOCH;
    private int errors;
    private boolean heardSinceRead;
    private @Nullable Reason problem;

    public JobCacheReader(
            MinionTable minions,
            MasterLink link,
            ProbeMonitor probeMonitor,
            OpenSlices slices,
            RestoreGuard restoreGuard,
            PendingEffects pending,
            BatchTime time) {
        this.minions = minions;
        this.link = link;
        this.probeMonitor = probeMonitor;
        this.slices = slices;
        this.restoreGuard = restoreGuard;
        this.pending = pending;
        this.time = time;
        this.allowance = new ReadAllowance(time.now());

        this.retries = link.backoff(BETWEEN_READS, Duration.ofSeconds(15));
        time.wakeAt(this::wakeTimes);
    }

    /** Returns under these JIDs may have been missed. */
    public void catchUp(List<Jid> jids) {
        gaps.addAll(jids);
    }

    /** Events may have been missed since the current read began. */
    public void listenAnew() {
        heardSinceRead = false;
    }

    public void caughtUp() {
        gaps.clear();
    }

    public boolean isCatchingUp() {
        return !gaps.isEmpty() || (reading != null && reading.fillsGap());
    }

    public void decide() {
        if (restoreGuard.obstacle() != null && reading == null) {
            gaps.add(restoreGuard.jid());
        }
        OpenSlices.Read ofSlice = slices.wantedRead();
        Jid jid = ofSlice != null
                ? ofSlice.slice().jid
                : gaps.stream().findFirst().orElseGet(this::firstSuspected);
        if (jid == null
                || reading != null
                || !link.mayCall()
                || !time.hasPassed(nextRead)
                || !time.hasPassed(allowance.nextRead(minions.counts()))) {
            return;
        }
        Set<MinionId> wanted = new LinkedHashSet<>();
        boolean anyLate = minions.count(MinionState.TIMED_OUT) > 0;
        for (Minion minion : anyLate ? minions.all() : minions.holders()) {
            if (jid.equals(minion.job().jid()) && (minion.isAtWork() || minion.state() == MinionState.TIMED_OUT)) {
                wanted.add(minion.job().worker());
            }
        }
        if (jid.equals(restoreGuard.jid())) {
            restoreGuard.unaccounted().forEach(minion -> wanted.add(minion.id()));
        }
        List<Watch> ofJid = probeMonitor.suspects().stream()
                .filter(watch -> jid.equals(watch.job.jid()))
                .toList();
        String peer = ofSlice != null
                ? ofSlice.slice().peer
                : ofJid.isEmpty() ? null : ofJid.get(0).job.delivery().peer();
        List<Watch> suspects = ofSlice != null
                ? List.of()
                : ofJid.stream()
                        .filter(watch ->
                                Objects.equals(peer, watch.job.delivery().peer()))
                        .toList();
        var read = new CacheRead(jid, wanted, ofSlice != null ? ofSlice.slice().witness() : witnessOf(suspects), peer);
        reading = new Reading(
                read,
                suspects,
                ofSlice,
                gaps.remove(jid),
                restoreGuard.round(),
                link.routes().isAway(peer));
        heardSinceRead = true;
        pending.add(new Effect.ReadCache(read));
    }

    /** The JID whose record shows what the job cache keeps: each publish, or returns. */
    private static @Nullable Jid witnessOf(List<Watch> suspects) {
        return Stream.concat(
                        suspects.stream()
                                .filter(watch -> watch.masterRecord == MasterRecord.LISTS_ANOTHER)
                                .map(watch -> watch.job.delivery().witness()),
                        suspects.stream().filter(watch -> watch.restarted).map(watch -> watch.lastAnswered))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private Stream<Instant> wakeTimes() {
        return Stream.of(nextRead, allowance.nextRead(minions.counts()));
    }

    private @Nullable Jid firstSuspected() {
        return probeMonitor.suspects().isEmpty()
                ? null
                : probeMonitor.suspects().iterator().next().minion.job().jid();
    }

    /** Takes a read's result, after the returns in it have been applied. */
    public void read(CacheResult result) {
        Reading done = requireNonNull(reading);
        Jid jid = done.read().jid();
        reading = null;
        if (result instanceof CallFailure failure && isWorthRepeating(failure)) {
            if (done.fillsGap()) {
                gaps.add(jid);
            }
            retries.failed(time.now());
            nextRead = retries.retryAt();
            problem = failure.reason();
            return;
        }
        errors = 0;
        problem = null;
        allowance.spend(result instanceof CacheResult.Found found ? found.size() : 0);
        retries.reset();
        nextRead = time.now().plus(BETWEEN_READS);
        slices.cacheRead(jid, result, done.ofSlice(), heardSinceRead);
        if (jid.equals(restoreGuard.jid())) {
            restoreGuard.read(result, done.guardRound());
        }
        boolean peerIsBack =
                done.peerWasAway() && !link.routes().isAway(done.read().peer());
        for (Watch watch : peerIsBack ? List.<Watch>of() : done.suspects()) {
            if (probeMonitor.suspects().contains(watch)) {
                conclude(watch, result, done.read());
            }
        }
    }

    private boolean isWorthRepeating(CallFailure failure) {
        return switch (failure.kind()) {
            case NOT_SENT, UNKNOWN -> true;
            case ERROR -> ++errors < MasterLink.MOST_ERRORS;
            case REFUSED -> false;
        };
    }

    private void conclude(Watch watch, CacheResult result, CacheRead read) {
        boolean recordsEachPublish =
                result instanceof CacheResult.Found found && found.witness().ofProbe();
        if (watch.masterRecord == MasterRecord.LISTS_ANOTHER && !recordsEachPublish) {
            watch.masterRecord = MasterRecord.NO_HELP;
        }
        watch.cacheKeepsReturns = !link.routes().isAway(read.peer())
                && result instanceof CacheResult.Found found
                && (found.size() > 0 || found.witness().hasReturns());
        if (!watch.job.hasReturned()) {
            String cache = result instanceof CallFailure failure
                    ? failure.reason().text()
                    : link.routes().isAway(read.peer())
                            ? "Its peer " + read.peer() + " is away, and no other's job cache holds a return."
                            : "The job cache holds no return.";
            watch.suspicion = requireNonNull(watch.suspicion).and(cache);
        }
        if (watch.jobGone && watch.signalledAt == null && !watch.job.hasReturned()) {
            probeMonitor.fetch(watch);
        } else {
            probeMonitor.conclude(watch);
        }
    }

    /** Why a read that the batch waits for is not getting through. */
    public @Nullable Reason problem() {
        return reading == null && gaps.isEmpty() && probeMonitor.suspects().isEmpty() && slices.wantedRead() == null
                ? null
                : problem;
    }
}
