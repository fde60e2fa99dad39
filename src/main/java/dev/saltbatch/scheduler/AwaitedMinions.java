package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.time.Timers;
import dev.saltbatch.salt.BusEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Finds out when minions are back that rollouts wait for, and tells those rollouts. Only a return shows that, since a minion
 * signs in before it can take jobs. One that signs in is pinged by name. All are pinged ever more seldom, for those that came back unheard.
 */
final class AwaitedMinions {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration FIRST_SWEEP = Duration.ofSeconds(15);
    private static final Duration LONGEST_SWEEP = Duration.ofMinutes(15);
    private static final Duration SWEEP_AFTER_GAP = Duration.ofMinutes(1);
    private static final Duration LAST_SWEEP_BEFORE_THE_END = Duration.ofSeconds(10);

    /** After a sign-in, the pings come 1, 2, 4, 8 and 16 seconds apart. */
    private static final int PINGS_AFTER_SIGN_IN = 5;

    /** A minion with a broken connection signs in for ever and never answers. After this many in a row, it is left to the sweeps. */
    private static final int SIGN_INS_HEEDED = 4;

    private static final class SignIns {
        int count;
        int pings;
        Instant last = Instant.EPOCH;
    }

    private final String master;
    private final OwnerStore store;
    private final Supplier<Jid> freshJids;
    private final InstantSource clock;
    private final Set<MinionId> answered = new LinkedHashSet<>();
    private final Map<MinionId, SignIns> signIns = new HashMap<>();
    private final Timers<MinionId> pings = new Timers<>();
    private Map<Jid, OwnerStore.Wait> waits = Map.of();
    private Set<MinionId> awaited = new TreeSet<>();
    private Instant nextPoll = Instant.EPOCH;
    private Instant lastSweep = Instant.EPOCH;
    private Instant nextSweep = Instant.MAX;
    private Duration betweenSweeps = FIRST_SWEEP;

    AwaitedMinions(String master, OwnerStore store, Supplier<Jid> freshJids, InstantSource clock) {
        this.master = master;
        this.store = store;
        this.freshJids = freshJids;
        this.clock = clock;
    }

    /** Anybody's job will do. In {@code minion_blackout}, a minion answers everything with an error. */
    void returned(BusEvent.Returned returned) {
        if (returned.value().retcode() == 0 && awaited.remove(returned.minion())) {
            answered.add(returned.minion());
            signIns.remove(returned.minion());
        }
    }

    void signedIn(MinionId minion) {
        if (!awaited.contains(minion)) {
            return;
        }
        Instant now = clock.instant();
        SignIns so = signIns.computeIfAbsent(minion, first -> new SignIns());
        so.count = now.isAfter(so.last.plus(LONGEST_SWEEP)) ? 1 : so.count + 1;
        so.last = now;
        if (so.count <= SIGN_INS_HEEDED) {
            so.pings = 0;
            pings.set(minion, wholeSecondsFrom(now, 1));
        }
    }

    /** So minions that sign in together share a publish. */
    private static Instant wholeSecondsFrom(Instant now, long seconds) {
        return now.truncatedTo(ChronoUnit.SECONDS).plusSeconds(seconds);
    }

    void gap() {
        sweepBy(lastSweep.plus(SWEEP_AFTER_GAP));
    }

    private void sweepBy(Instant time) {
        nextSweep = Collections.min(List.of(nextSweep, time));
    }

    /** Stores who is back, reads who is awaited, and pings. Returns when to call again. */
    Instant tick(Instant now, StreamStatus stream, MasterCalls calls) {
        if (!now.isBefore(nextPoll)) {
            if (!answered.isEmpty()) {
                store.cameBack(master, answered);
                answered.clear();
            }
            read(store.waits(master, waits), now);
            nextPoll = now.plus(POLL);
        }
        if (awaited.isEmpty() || !stream.isOpen() || stream.stall() != null) {
            return nextPoll;
        }
        List<MinionId> due = takeDuePings(now);
        if (!now.isBefore(nextSweep)) {
            due = List.copyOf(awaited);
            planNextSweep(now);
        }
        for (Target piece : Target.inPieces(due)) {
            var ping = new Publish(Publish.Purpose.PING, freshJids.get(), piece, Call.of(Call.PING));
            calls.publish(ping.jid(), ping, null, result -> {
                if (result instanceof CallFailure failure && failure.isOutage()) {
                    gap();
                }
            });
        }
        return Collections.min(List.of(nextPoll, nextSweep, requireNonNullElse(pings.next(), Instant.MAX)));
    }

    private void read(Map<Jid, OwnerStore.Wait> current, Instant now) {
        if (current.equals(waits)) {
            return;
        }
        Set<MinionId> all = current.values().stream()
                .flatMap(wait -> wait.minions().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!awaited.containsAll(all)) {
            betweenSweeps = FIRST_SWEEP;
            sweepBy(now); // they may have come back while their batch ran
        }
        signIns.keySet().retainAll(all);
        awaited = all;
        waits = current;
        planLastSweeps(now);
    }

    private List<MinionId> takeDuePings(Instant now) {
        List<MinionId> due =
                pings.takeDue(now).stream().filter(awaited::contains).toList();
        for (MinionId minion : due) {
            SignIns so = signIns.get(minion);
            if (so != null && ++so.pings < PINGS_AFTER_SIGN_IN) {
                pings.set(minion, wholeSecondsFrom(now, 1L << so.pings));
            }
        }
        return due;
    }

    private void planNextSweep(Instant now) {
        lastSweep = now;
        nextSweep = now.plus(betweenSweeps);
        betweenSweeps = Collections.min(List.of(betweenSweeps.multipliedBy(2), LONGEST_SWEEP));
        planLastSweeps(now);
    }

    private void planLastSweeps(Instant now) {
        waits.values().stream()
                .map(wait -> wait.until().minus(LAST_SWEEP_BEFORE_THE_END))
                .filter(now::isBefore)
                .forEach(this::sweepBy);
    }
}
