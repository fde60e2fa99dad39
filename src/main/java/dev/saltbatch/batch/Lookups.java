package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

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
final class Lookups {
    private static final Duration BETWEEN_READS = Duration.ofSeconds(1);

    /** A read under way, with the conclusions that it may draw: those whose other evidence was in when it began. */
    private record Reading(
            CacheRead read, List<Watch> suspects, boolean settlesSlice, boolean fillsGap, int auditRound) {}

    private final Scene scene;
    private final Prober prober;
    private final Dispatcher dispatcher;

    private final Audit audit;
    private final Set<Jid> gaps = new LinkedHashSet<>();
    private final Backoff retries;
    private final ReadAllowance allowance;
    private @Nullable Reading reading;
    private Instant nextRead = Instant.EPOCH;
    private int errors;
    private @Nullable Reason problem;

    Lookups(Scene scene, Prober prober, Dispatcher dispatcher, Audit audit) {
        this.audit = audit;
        this.allowance = new ReadAllowance(scene.now());
        this.scene = scene;
        this.prober = prober;
        this.dispatcher = dispatcher;

        this.retries = new Backoff(BETWEEN_READS, Duration.ofSeconds(15), scene.random());
    }

    /** Returns may have been missed. */
    void catchUp() {
        for (Minion minion : scene.roster.holders()) {
            if (minion.isAtWork()) {
                gaps.add(requireNonNull(minion.jid()));
            }
        }
    }

    boolean isCatchingUp() {
        return !gaps.isEmpty() || (reading != null && reading.fillsGap());
    }

    void decide() {
        if (audit.obstacle() != null && reading == null) {
            gaps.add(scene.jid);
        }
        Jid overdue = dispatcher.overdue();
        Jid jid = overdue != null ? overdue : gaps.stream().findFirst().orElseGet(this::firstSuspected);
        if (jid == null
                || reading != null
                || !scene.mayCall()
                || !scene.hasPassed(nextRead)
                || !scene.hasPassed(allowance.nextRead(scene.roster.counts()))) {
            return;
        }
        Set<MinionId> wanted = new LinkedHashSet<>();
        boolean anyLate = scene.roster.count(MinionState.TIMED_OUT) > 0;
        for (Minion minion : anyLate ? scene.roster.all() : scene.roster.holders()) {
            if (jid.equals(minion.jid()) && (minion.isAtWork() || minion.state() == MinionState.TIMED_OUT)) {
                wanted.add(minion.id());
            }
        }
        if (jid.equals(scene.jid)) {
            audit.unaccounted().forEach(minion -> wanted.add(minion.id()));
        }
        List<Watch> suspects = prober.suspects().stream()
                .filter(watch -> jid.equals(watch.minion.jid()))
                .toList();
        Jid witness = overdue != null
                ? scene.pingJid()
                : suspects.stream()
                        .filter(watch -> watch.restarted)
                        .findFirst()
                        .map(watch -> watch.lastAnswered)
                        .orElse(null);
        var read = new CacheRead(jid, wanted, witness);
        reading = new Reading(read, suspects, overdue != null, gaps.remove(jid), audit.round());
        scene.pending.add(new Effect.ReadCache(read));
    }

    Stream<Instant> wakeTimes() {
        return Stream.of(nextRead, allowance.nextRead(scene.roster.counts()));
    }

    private @Nullable Jid firstSuspected() {
        return prober.suspects().isEmpty()
                ? null
                : prober.suspects().iterator().next().minion.jid();
    }

    /** Takes a read's result, after the returns in it have been applied. */
    void read(CacheResult result) {
        Reading done = requireNonNull(reading);
        Jid jid = done.read().jid();
        reading = null;
        if (result instanceof Failure failure && isWorthRepeating(failure)) {
            if (done.fillsGap()) {
                gaps.add(jid);
            }
            retries.failed(scene.now());
            nextRead = retries.retryAt();
            problem = failure.reason();
            return;
        }
        errors = 0;
        problem = null;
        allowance.spend(result instanceof CacheResult.Found found ? found.size() : 0);
        retries.reset();
        nextRead = scene.now().plus(BETWEEN_READS);
        dispatcher.cacheRead(jid, result, done.settlesSlice() && jid.equals(dispatcher.overdue()));
        if (jid.equals(scene.jid)) {
            audit.read(result, done.auditRound());
        }
        for (Watch watch : done.suspects()) {
            if (prober.suspects().contains(watch)) {
                conclude(watch, result);
            }
        }
    }

    private boolean isWorthRepeating(Failure failure) {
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
                    result instanceof Failure failure ? failure.reason().text() : "The job cache holds no return.";
            watch.suspicion = requireNonNull(watch.suspicion).and(cache);
        }
        if (watch.jobGone && watch.signalledAt == null && !watch.minion.hasReturned()) {
            prober.fetch(watch);
        } else {
            prober.conclude(watch);
        }
    }

    /** Why a read that the batch waits for is not getting through. */
    @Nullable
    Reason problem() {
        return reading == null && gaps.isEmpty() && prober.suspects().isEmpty() && dispatcher.overdue() == null
                ? null
                : problem;
    }
}
