package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.Batch;
import dev.saltbatch.batch.Input;
import dev.saltbatch.batch.MasterContext;
import dev.saltbatch.batch.decision.Decision;
import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.time.Timers;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.StreamMonitor;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The batches that a master's owner holds in memory: routes inputs to them, and collects their decisions. */
final class LiveBatches implements StreamMonitor.Listener {
    /** A batch in memory. Once it is dropped, replies to its calls go nowhere. */
    static final class Live {
        final Jid jid;
        final Batch batch;
        final Set<Jid> jids = new HashSet<>();

        /** When the first return since its last decision arrived. */
        private @Nullable Instant returnedAt;

        Live(Jid jid, Batch batch) {
            this.jid = jid;
            this.batch = batch;
        }
    }

    record Decided(Live live, Decision decision, @Nullable Instant returnedAt) {}

    private final InstantSource clock;
    private final MasterContext shared;
    private final SetAsideBatches setAsideBatches;
    private final Warnings warnings;
    private final AwaitedMinions awaited;
    private final Consumer<BusEvent.Returned> strays;
    private final OverheardPings overheard = new OverheardPings();
    private final Map<Jid, Live> byBatch = new LinkedHashMap<>();
    private final Map<Jid, Live> byJid = new HashMap<>();
    private final Set<Live> withExecutors = new LinkedHashSet<>();
    private final Set<Live> touched = new LinkedHashSet<>();
    private final Timers<Live> byTime = new Timers<>();
    private final Timers<Live> byBus = new Timers<>();
    private StreamStatus streamStatus = StreamStatus.UNOPENED;

    LiveBatches(
            InstantSource clock,
            MasterContext shared,
            SetAsideBatches setAsideBatches,
            Warnings warnings,
            AwaitedMinions awaited,
            Consumer<BusEvent.Returned> strays) {
        this.clock = clock;
        this.shared = shared;
        this.warnings = warnings;
        this.setAsideBatches = setAsideBatches;
        this.strays = strays;
        this.awaited = awaited;
    }

    @Nullable
    Live find(Jid batch) {
        return byBatch.get(batch);
    }

    Live add(Jid jid, Batch batch) {
        var live = new Live(jid, batch);
        byBatch.put(jid, live);
        if (!batch.executors().isEmpty()) {
            withExecutors.add(live);
        }
        batch.earlierJids().forEach(earlier -> route(earlier, live));
        touched.add(live);
        Jid pingJid = batch.adoptablePing();
        OverheardPings.Ping ping = pingJid == null ? null : overheard.take(pingJid);
        if (pingJid != null && ping != null) {
            tell(live, new Input.PingOverheard(ping.minions(), streamStatus));
            ping.answers().forEach((minion, answer) -> tell(live, new Input.Returned(pingJid, minion, answer)));
        }
        return live;
    }

    private void route(Jid jid, Live live) {
        live.jids.add(jid);
        byJid.put(jid, live);
    }

    void drop(Live live) {
        byBatch.remove(live.jid);
        withExecutors.remove(live);
        shared.stopWaking(live.jid);
        live.jids.forEach(byJid::remove);
        touched.remove(live);
        byTime.clear(live);
        byBus.clear(live);
    }

    /** Whether nothing of any batch is left in memory. */
    boolean isEmpty() {
        return byBatch.isEmpty() && byJid.isEmpty() && byTime.next() == null && byBus.next() == null;
    }

    /** Gives a batch an input. A batch that throws is set aside, and the others go on. */
    void tell(Live live, Input input) {
        if (live.equals(byBatch.get(live.jid))) {
            touched.add(live);
            guarded(live, () -> live.batch.take(input, clock.instant()));
        }
    }

    void guarded(Live live, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            setAside(live, e);
        }
    }

    void setAside(Live live, RuntimeException cause) {
        drop(live);
        setAsideBatches.admit(live.jid, cause);
    }

    @Override
    public void returned(BusEvent.Returned returned, Instant arrivedAt) {
        awaited.returned(returned);
        Live live = byJid.get(returned.jid());
        warnings.heard(returned, live != null && live.batch.isJob(returned.jid()) ? live.jid : null);
        if (returned.ofStateRun()) {
            tellOthersOnThatMinion(returned.minion(), live);
        }
        if (live == null) {
            overheard.answered(returned, clock.instant());
            shared.poolLedger().answered(returned.jid(), returned.minion(), returned.value());
            strays.accept(returned);
        } else {
            live.returnedAt = requireNonNullElse(live.returnedAt, arrivedAt);
            tell(live, new Input.Returned(returned.jid(), returned.minion(), returned.value()));
        }
    }

    @Override
    public void published(BusEvent.Published published) {
        Live live = byJid.get(published.jid());
        MinionId first = published.firstName();
        if (live == null) {
            overheard.published(published, clock.instant());
        } else if (first != null) {
            tell(live, new Input.Echoed(published.jid(), first));
        }
    }

    @Override
    public void started(BusEvent.Started started) {
        Optional.ofNullable(byJid.get(started.jid()))
                .ifPresent(live -> tell(live, new Input.Started(started.jid(), started.minion())));
    }

    @Override
    public void reconnected(MinionId minion) {
        awaited.signedIn(minion);
        shared.poolLedger().signedIn(minion);
        byBatch.values().stream()
                .filter(live -> live.batch.targets(minion))
                .toList()
                .forEach(live -> tell(live, new Input.Reconnected(minion)));
    }

    private void tellOthersOnThatMinion(MinionId minion, @Nullable Live own) {
        var holders = new LinkedHashSet<>(shared.slotLedger().holdersOf(minion));
        withExecutors.stream()
                .filter(live -> live.batch.executors().contains(minion))
                .forEach(live -> holders.add(live.jid));
        for (Jid holder : holders) {
            Live live = byBatch.get(holder);
            if (live != null && !live.equals(own)) {
                tell(live, new Input.OtherStateRunEnded(minion));
            }
        }
    }

    @Override
    public void gap(boolean readCache) {
        overheard.forget();
        awaited.gap();
        shared.poolLedger().gap();
        tellAll(new Input.Gap(readCache));
    }

    /** Until that check has ended, the stored cursor must stay: the next owner needs the same replay to make it again. */
    boolean anyChecksForRestore() {
        return byBatch.values().stream().anyMatch(live -> live.batch.checksForRestore());
    }

    void tellAll(Input input) {
        List.copyOf(byBatch.values()).forEach(live -> tell(live, input));
    }

    /** Advances every batch that had an input or is due, and takes their decisions. */
    List<Decided> decide(StreamStatus current, Instant now) {
        if (!Objects.equals(current.problem(), streamStatus.problem())
                || !Objects.equals(current.stall(), streamStatus.stall())) {
            touched.addAll(byBatch.values());
        }
        streamStatus = current;
        touched.addAll(byTime.takeDue(now));
        touched.addAll(byBus.takeDue(streamStatus.heardUpTo()));
        for (Live live : List.copyOf(touched)) {
            guarded(live, () -> live.batch.advance(current, now));
        }
        for (Jid woken = shared.nextToWake(); woken != null; woken = shared.nextToWake()) {
            Live live = byBatch.get(woken);
            if (live == null) {
                shared.stopWaking(woken);
            } else {
                touched.add(live);
                guarded(live, () -> live.batch.advance(current, now));
            }
        }
        var decided = new ArrayList<Decided>();
        for (Live live : List.copyOf(touched)) {
            guarded(live, () -> decided.add(new Decided(live, schedule(live, live.batch.decide()), live.returnedAt)));
            live.returnedAt = null;
        }
        touched.clear();
        return decided;
    }

    private Decision schedule(Live live, Decision decision) {
        decision.warnings().forEach(text -> warnings.add(live.jid, text));
        for (Effect effect : decision.effects()) {
            if (effect instanceof Effect.Forget forget) {
                live.jids.remove(forget.jid());
                byJid.remove(forget.jid());
            } else if (effect instanceof Effect.Send send) {
                route(send.publish().jid(), live);
            } else if (effect instanceof Effect.CallHosts hosts && hosts.call().purpose() == HostCall.Purpose.JOB) {
                route(hosts.call().jid(), live);
            }
        }
        setOrClear(byTime, live, decision.wakeAt());
        setOrClear(byBus, live, decision.wakeWhenHeard());
        return decision;
    }

    private static void setOrClear(Timers<Live> timers, Live live, @Nullable Instant time) {
        if (time == null) {
            timers.clear(live);
        } else {
            timers.set(live, time);
        }
    }

    Instant nextWake() {
        return touched.isEmpty() ? requireNonNullElse(byTime.next(), Instant.MAX) : Instant.EPOCH;
    }

    @Override
    public void replayed() {
        tellAll(new Input.Replayed());
    }
}
