package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
    private final Outcomes outcomes;
    private final Audit audit;
    private final Set<Jid> gaps = new LinkedHashSet<>();
    private final Backoff retries;
    private @Nullable Reading reading;
    private Instant nextRead = Instant.EPOCH;
    private int errors;
    private @Nullable Reason problem;

    Lookups(Scene scene, Prober prober, Dispatcher dispatcher, Outcomes outcomes, Audit audit) {
        this.audit = audit;
        this.scene = scene;
        this.prober = prober;
        this.dispatcher = dispatcher;
        this.outcomes = outcomes;
        this.retries = new Backoff(BETWEEN_READS, Duration.ofSeconds(15), scene.surroundings.random());
    }

    /** Returns may have been missed. */
    void catchUp() {
        for (Minion minion : scene.roster.holders()) {
            if (minion.isAtWork()) {
                gaps.add(requireNonNull(minion.jid));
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
        if (jid == null || reading != null || !scene.mayCall() || !scene.hasCome(nextRead)) {
            return;
        }
        Set<MinionId> wanted = new LinkedHashSet<>();
        boolean anyLate = scene.roster.count(MinionState.TIMED_OUT) > 0;
        for (Minion minion : anyLate ? scene.roster.all() : scene.roster.holders()) {
            if (jid.equals(minion.jid) && (minion.isAtWork() || minion.state == MinionState.TIMED_OUT)) {
                wanted.add(minion.id);
            }
        }
        if (jid.equals(scene.jid)) {
            audit.unaccounted().forEach(minion -> wanted.add(minion.id));
        }
        List<Watch> suspects = prober.suspects().stream()
                .filter(watch -> jid.equals(watch.minion.jid))
                .toList();
        var read = new CacheRead(jid, wanted, overdue == null ? null : scene.pingJid);
        reading = new Reading(read, suspects, overdue != null, gaps.remove(jid), audit.round());
        scene.cacheReads.add(read);
    }

    private @Nullable Jid firstSuspected() {
        return prober.suspects().isEmpty() ? null : prober.suspects().iterator().next().minion.jid;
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
            retries.failed(scene.now);
            nextRead = retries.retryAt();
            problem = failure.reason();
            return;
        }
        errors = 0;
        problem = null;
        retries.reset();
        nextRead = scene.now.plus(BETWEEN_READS);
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
            case ERROR -> ++errors < Health.STRIKES;
            case REFUSED -> false;
        };
    }

    private void conclude(Watch watch, CacheResult result) {
        if (watch.trimmed != null) {
            outcomes.returned(watch.minion, watch.trimmed);
        } else {
            Reason suspicion = requireNonNull(watch.suspicion);
            String cache =
                    result instanceof Failure failure ? failure.reason().text() : "The job cache holds no return.";
            outcomes.timedOut(watch.minion, watch.restarts ? suspicion : suspicion.and(cache));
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
