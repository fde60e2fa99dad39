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
            CacheRead read, List<Watch> suspects, boolean settlesSlice, boolean fillsGap, int guardRound) {}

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
        Jid overdue = slices.overdue();
        Jid jid = overdue != null ? overdue : gaps.stream().findFirst().orElseGet(this::firstSuspected);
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
        List<Watch> suspects = probeMonitor.suspects().stream()
                .filter(watch -> jid.equals(watch.job.jid()))
                .toList();
        Jid witness = overdue != null
                ? link.pingJid()
                : suspects.stream()
                        .filter(watch -> watch.restarted)
                        .findFirst()
                        .map(watch -> watch.lastAnswered)
                        .orElse(null);
        var read = new CacheRead(jid, wanted, witness);
        reading = new Reading(read, suspects, overdue != null, gaps.remove(jid), restoreGuard.round());
        pending.add(new Effect.ReadCache(read));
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
        slices.cacheRead(jid, result, done.settlesSlice() && jid.equals(slices.overdue()));
        if (jid.equals(restoreGuard.jid())) {
            restoreGuard.read(result, done.guardRound());
        }
        for (Watch watch : done.suspects()) {
            if (probeMonitor.suspects().contains(watch)) {
                conclude(watch, result);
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

    private void conclude(Watch watch, CacheResult result) {
        watch.cacheKeepsReturns = result instanceof CacheResult.Found found
                && (found.size() > 0 || found.witness().hasReturns());
        if (!watch.job.hasReturned()) {
            String cache =
                    result instanceof CallFailure failure ? failure.reason().text() : "The job cache holds no return.";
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
        return reading == null && gaps.isEmpty() && probeMonitor.suspects().isEmpty() && slices.overdue() == null
                ? null
                : problem;
    }
}
