package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.link.CallBackoff;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.time.Backoff;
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
final class JobCacheReader {
    private static final Duration BETWEEN_READS = Duration.ofSeconds(1);

    /** A read under way, with the conclusions that it may draw: those whose other evidence was in when it began. */
    private record Reading(
            CacheRead read, List<Watch> suspects, boolean settlesSlice, boolean fillsGap, int guardRound) {}

    private final BatchContext context;
    private final ProbeMonitor probeMonitor;
    private final JobPublisher jobPublisher;

    private final RestoreGuard restoreGuard;
    private final Set<Jid> gaps = new LinkedHashSet<>();
    private final Backoff retries;
    private final ReadAllowance allowance;
    private @Nullable Reading reading;
    private Instant nextRead = Instant.EPOCH;
    private int errors;
    private @Nullable Reason problem;

    JobCacheReader(
            BatchContext context, ProbeMonitor probeMonitor, JobPublisher jobPublisher, RestoreGuard restoreGuard) {
        this.restoreGuard = restoreGuard;
        this.allowance = new ReadAllowance(context.now());
        this.context = context;
        this.probeMonitor = probeMonitor;
        this.jobPublisher = jobPublisher;

        this.retries = new Backoff(BETWEEN_READS, Duration.ofSeconds(15), context.random());
    }

    /** Returns may have been missed. */
    void catchUp() {
        for (Minion minion : context.minions.holders()) {
            if (minion.isAtWork() && !context.runsOverSsh(minion)) {
                gaps.add(requireNonNull(minion.jid()));
            }
        }
    }

    void caughtUp() {
        gaps.clear();
    }

    boolean isCatchingUp() {
        return !gaps.isEmpty() || (reading != null && reading.fillsGap());
    }

    void decide() {
        if (restoreGuard.obstacle() != null && reading == null) {
            gaps.add(context.jid);
        }
        Jid overdue = jobPublisher.overdue();
        Jid jid = overdue != null ? overdue : gaps.stream().findFirst().orElseGet(this::firstSuspected);
        if (jid == null
                || reading != null
                || !context.mayCall()
                || !context.hasPassed(nextRead)
                || !context.hasPassed(allowance.nextRead(context.minions.counts()))) {
            return;
        }
        Set<MinionId> wanted = new LinkedHashSet<>();
        boolean anyLate = context.minions.count(MinionState.TIMED_OUT) > 0;
        for (Minion minion : anyLate ? context.minions.all() : context.minions.holders()) {
            if (jid.equals(minion.jid()) && (minion.isAtWork() || minion.state() == MinionState.TIMED_OUT)) {
                wanted.add(context.workerOf(minion));
            }
        }
        if (jid.equals(context.jid)) {
            restoreGuard.unaccounted().forEach(minion -> wanted.add(minion.id()));
        }
        List<Watch> suspects = probeMonitor.suspects().stream()
                .filter(watch -> jid.equals(watch.minion.jid()))
                .toList();
        Jid witness = overdue != null
                ? context.pingJid()
                : suspects.stream()
                        .filter(watch -> watch.restarted)
                        .findFirst()
                        .map(watch -> watch.lastAnswered)
                        .orElse(null);
        var read = new CacheRead(jid, wanted, witness);
        reading = new Reading(read, suspects, overdue != null, gaps.remove(jid), restoreGuard.round());
        context.pending.add(new Effect.ReadCache(read));
    }

    Stream<Instant> wakeTimes() {
        return Stream.of(nextRead, allowance.nextRead(context.minions.counts()));
    }

    private @Nullable Jid firstSuspected() {
        return probeMonitor.suspects().isEmpty()
                ? null
                : probeMonitor.suspects().iterator().next().minion.jid();
    }

    /** Takes a read's result, after the returns in it have been applied. */
    void read(CacheResult result) {
        Reading done = requireNonNull(reading);
        Jid jid = done.read().jid();
        reading = null;
        if (result instanceof CallFailure failure && isWorthRepeating(failure)) {
            if (done.fillsGap()) {
                gaps.add(jid);
            }
            retries.failed(context.now());
            nextRead = retries.retryAt();
            problem = failure.reason();
            return;
        }
        errors = 0;
        problem = null;
        allowance.spend(result instanceof CacheResult.Found found ? found.size() : 0);
        retries.reset();
        nextRead = context.now().plus(BETWEEN_READS);
        jobPublisher.cacheRead(jid, result, done.settlesSlice() && jid.equals(jobPublisher.overdue()));
        if (jid.equals(context.jid)) {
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
            case ERROR -> ++errors < CallBackoff.MOST_ERRORS;
            case REFUSED -> false;
        };
    }

    private void conclude(Watch watch, CacheResult result) {
        watch.cacheKeepsReturns = result instanceof CacheResult.Found found
                && (found.size() > 0 || found.witness().hasReturns());
        if (!watch.minion.hasReturned()) {
            String cache =
                    result instanceof CallFailure failure ? failure.reason().text() : "The job cache holds no return.";
            watch.suspicion = requireNonNull(watch.suspicion).and(cache);
        }
        if (watch.jobGone && watch.signalledAt == null && !watch.minion.hasReturned()) {
            probeMonitor.fetch(watch);
        } else {
            probeMonitor.conclude(watch);
        }
    }

    /** Why a read that the batch waits for is not getting through. */
    @Nullable
    Reason problem() {
        return reading == null && gaps.isEmpty() && probeMonitor.suspects().isEmpty() && jobPublisher.overdue() == null
                ? null
                : problem;
    }
}
