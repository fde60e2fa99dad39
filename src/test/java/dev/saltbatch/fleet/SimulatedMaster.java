package dev.saltbatch.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.springframework.util.PatternMatchUtils;

/** A Salt master with its minions, bus and job cache, as far as a batch can tell. Not thread-safe. */
public final class SimulatedMaster {
    /** Minions give up on a return some time after this. */
    private static final Duration RETURNS_RETRIED_FOR = Duration.ofSeconds(60);

    private static final long QUEUE_POLL_MILLIS = 700;

    public record Job(String jid, Object tgt, Object fun, List<?> arg, Map<String, ?> kwarg, Object metadata) {
        public boolean isStateRun() {
            return fun.toString().startsWith("state.");
        }
    }

    public record Result(Object value, int retcode) {}

    /** What a job does on a minion. With {@code downMillis} above 0 it restarts it, or with {@code boots} its machine, and no return comes. */
    public record Work(long millis, Result result, long downMillis, boolean boots) {
        public Work(long millis, Result result, long downMillis) {
            this(millis, result, downMillis, true);
        }

        public static Work taking(long millis, Object value, int retcode) {
            return new Work(millis, new Result(value, retcode), 0);
        }
    }

    public sealed interface Event {}

    public record Published(Job job, List<String> minions) implements Event {}

    public record Returned(Job job, String minion, Result result) implements Event {}

    public record Started(Job job, String minion) implements Event {}

    public record SignedIn(String minion) implements Event {}

    public record Custom(String tag, Object data) implements Event {}

    /** A JID's entry in the job cache. */
    public static final class Entry {
        public Job recorded;
        public final Map<String, Result> results = new LinkedHashMap<>();
    }

    /** How two masters share their minions. In the cluster each minion knows one of them, as there is no balancer. */
    public enum Layout {
        ACTIVE,
        FAILOVER,
        CLUSTER
    }

    public final Map<String, SimulatedMinion> minions;
    public final Map<String, Entry> cache;

    /** The JIDs whose jobs have asked for a {@code start_event}. */
    public final Set<String> confirmed;

    public final List<Consumer<Event>> bus = new CopyOnWriteArrayList<>();
    public BiFunction<Job, String, Work> work = (job, minion) -> Work.taking(0, true, 0);
    public boolean hasCache = true;

    /** False for {@code job_cache: False}, which records publishes all the same. */
    public boolean cachesReturns = true;

    /** Whether a grain target lists the minions whose grains the master lacks. Older masters do, and 3008.4 does not. */
    public boolean listsUncached = true;

    /** As a job cache in SQL does. */
    public boolean keepsFirstPublish;

    /** Is told when a signal has killed a minion in place of its job. */
    public Consumer<SimulatedMinion> killedBySignal = minion -> {};

    private final Timeline timeline;
    private boolean up = true;
    private int starts;

    /** The minions of a cluster that know only the other master. */
    private final Set<SimulatedMinion> strangers = new HashSet<>();

    private final List<SimulatedMaster> peers;
    private Layout layout;

    public SimulatedMaster(Timeline timeline) {
        this.timeline = timeline;
        this.minions = new LinkedHashMap<>();
        this.cache = new HashMap<>();
        this.confirmed = new HashSet<>();
        this.peers = new ArrayList<>(List.of(this));
    }

    private SimulatedMaster(SimulatedMaster first) {
        timeline = first.timeline;
        minions = first.minions;
        confirmed = first.confirmed;
        peers = first.peers;
        layout = first.layout;
        cache = layout == Layout.CLUSTER ? first.cache : new HashMap<>();
        hasCache = first.hasCache;
        cachesReturns = first.cachesReturns;
        listsUncached = first.listsUncached;
        keepsFirstPublish = first.keepsFirstPublish;
        work = (job, minion) -> first.work.apply(job, minion);
        killedBySignal = minion -> first.killedBySignal.accept(minion);
    }

    /** A second master with the same settings and keys. Unless both are active, every other minion is connected to it alone. */
    public SimulatedMaster addPeer(Layout how) {
        layout = how;
        var second = new SimulatedMaster(this);
        peers.add(second);
        int place = 0;
        for (SimulatedMinion minion : minions.values()) {
            if (how != Layout.ACTIVE) {
                minion.unconnected.add(peers.get(1 - place++ % 2));
            }
            if (how == Layout.CLUSTER) {
                (minion.unconnected.contains(this) ? this : second).strangers.add(minion);
            }
        }
        return second;
    }

    private boolean isConnected(SimulatedMinion minion) {
        return !minion.unconnected.contains(this);
    }

    /** The master through which a publish of this one reaches the minion. */
    private Optional<SimulatedMaster> wayTo(SimulatedMinion minion) {
        return (layout == Layout.CLUSTER ? peers : List.of(this))
                .stream().filter(peer -> peer.isConnected(minion)).findFirst();
    }

    public SimulatedMinion add(String id) {
        return minions.computeIfAbsent(id, SimulatedMinion::new);
    }

    public boolean isUp() {
        return up;
    }

    public List<String> match(Object tgt) {
        return named(tgt).stream().filter(id -> !minions.get(id).isHost).toList();
    }

    public List<SimulatedMinion> roster(Object tgt) {
        return named(tgt).stream()
                .map(minions::get)
                .filter(minion -> minion.isHost)
                .toList();
    }

    /** A host has no queue, and runs a JID as often as it is called. */
    public void runOverSsh(Job job, SimulatedMinion host) {
        if (hasCache) {
            cache.computeIfAbsent(job.jid(), jid -> new Entry()).recorded = job;
        }
        begin(job, host);
    }

    private List<String> named(Object tgt) {
        if (tgt instanceof List<?> names) {
            return names.stream()
                    .map(String::valueOf)
                    .filter(minions::containsKey)
                    .toList();
        }
        return minions.keySet().stream()
                .filter(id -> isByGrain(tgt)
                        ? (minions.get(id).grainsAreCached ? hasGrain(minions.get(id), tgt) : listsUncached)
                        : PatternMatchUtils.simpleMatch(tgt.toString(), id))
                .toList();
    }

    /** No name here has a colon. */
    private static boolean isByGrain(Object tgt) {
        return tgt instanceof String text && text.contains(":");
    }

    private static boolean hasGrain(SimulatedMinion minion, Object tgt) {
        return minion.grains.entrySet().stream().anyMatch(grain -> tgt.equals(grain.getKey() + ":" + grain.getValue()));
    }

    /** Returns the matched minions. Those that are not connected get nothing, and nobody is told. */
    public List<String> publish(Job job) {
        List<String> matched = match(job.tgt());
        if (!matched.isEmpty()) {
            fire(new Published(job, matched));
            if (hasCache) {
                Entry entry = cache.computeIfAbsent(job.jid(), jid -> new Entry());
                entry.recorded = keepsFirstPublish && entry.recorded != null ? entry.recorded : job;
            }
        }
        for (String id : matched) {
            SimulatedMinion minion = minions.get(id);
            if (isByGrain(job.tgt()) && !hasGrain(minion, job.tgt())) {
                continue;
            }
            Optional<SimulatedMaster> way = wayTo(minion);
            if (minion.up && way.isPresent()) {
                way.get().run(job, minion);
            } else if (!minion.up || minion.unconnected.size() == peers.size() || layout == Layout.ACTIVE) {
                minion.lastUnreachable = timeline.instant();
            }
        }
        return matched;
    }

    private void run(Job job, SimulatedMinion minion) {
        if (job.fun().toString().endsWith("\n")) { // no minion has such a function
            if (minion.learns(job.jid())) {
                timeline.after(1, () -> send(job, minion, new Result("It is not available.", 254)));
            }
            return;
        }
        String subject = job.arg().isEmpty() ? "" : String.valueOf(job.arg().get(0));
        Supplier<Object> question = switch (job.fun().toString()) {
            case "test.ping" -> () -> true;
            case "saltutil.find_job" -> () -> minion.isRunning(subject) ? Map.of("jid", subject) : Map.of();
            case "saltutil.running" ->
                () -> minion.running.values().stream()
                        .map(other -> Map.of("jid", other.jid(), "fun", other.fun()))
                        .toList();
            case "saltutil.find_cached_job" -> () -> keptReturn(minion, subject);
            case "saltutil.term_job", "saltutil.kill_job" -> () -> signal(minion, subject);
            case "config.get" -> () -> subject.equals("multiprocessing") && !minion.threaded;
            case "grains.get" -> () -> subject.equals("pid") ? minion.pid : minion.grains.getOrDefault(subject, "");
            case "status.uptime" ->
                () -> Map.of(
                        "since_t",
                        minion.lastBoot.getEpochSecond(),
                        "seconds",
                        Duration.between(minion.lastBoot, timeline.instant()).toSeconds());
            default -> null;
        };
        if (!minion.learns(job.jid()) && question != null) {
            return;
        }
        if (confirmed.contains(job.jid())) {
            fire(new Started(job, minion.id));
        }
        if (minion.blackout && question != null) {
            timeline.after(1, () -> send(job, minion, new Result("Minion in blackout mode.", 1)));
        } else if (question != null) {
            answer(job, minion, question.get());
        } else if (job.isStateRun() && (minion.runsStates() || !minion.queued.isEmpty())) {
            minion.queued.add(job);
        } else {
            begin(job, minion);
        }
    }

    private static Object keptReturn(SimulatedMinion minion, String jid) {
        Result kept = minion.kept.get(jid);
        if (kept == null) {
            return "Local jobs cache directory " + (minion.keepsReturns ? "/cache/" + jid + " " : "") + "not found";
        }
        return kept.value() instanceof byte[]
                ? kept.value()
                : Map.of("return", kept.value(), "retcode", kept.retcode());
    }

    private String signal(SimulatedMinion minion, String jid) {
        if (minion.running.remove(jid) == null) {
            return "";
        }
        if (minion.threaded) {
            kill(minion);
            killedBySignal.accept(minion);
        }
        startQueued(minion);
        return "Signal sent";
    }

    private void startQueued(SimulatedMinion minion) {
        if (!minion.queued.isEmpty()) {
            timeline.after(QUEUE_POLL_MILLIS, () -> {
                if (minion.up && !minion.runsStates() && !minion.queued.isEmpty()) {
                    begin(minion.queued.remove(), minion);
                }
            });
        }
    }

    private void answer(Job job, SimulatedMinion minion, Object value) {
        if (minion.keepsReturns) {
            minion.kept.put(job.jid(), new Result(value, 0));
        }
        timeline.after(1, () -> send(job, minion, new Result(value, 0)));
    }

    private void begin(Job job, SimulatedMinion minion) {
        Work planned = work.apply(job, minion.id);
        minion.running.put(job.jid(), job);
        timeline.after(planned.millis(), () -> {
            if (minion.running.remove(job.jid()) == null) {
                return;
            }
            if (planned.downMillis() > 0) {
                kill(minion);
                timeline.after(planned.downMillis(), () -> {
                    minion.lastBoot = planned.boots() ? timeline.instant() : minion.lastBoot;
                    revive(minion);
                });
            } else {
                if (minion.keepsReturns) {
                    minion.kept.put(job.jid(), planned.result());
                }
                send(job, minion, planned.result());
                startQueued(minion);
            }
        });
    }

    private void send(Job job, SimulatedMinion minion, Result result) {
        Instant first = timeline.instant();
        if (!minion.up || !isConnected(minion)) {
            minion.lastUnreachable = first;
        }
        if (minion.up && !isConnected(minion)) {
            minion.unsentReturns.add(() -> {
                if (timeline.instant().isBefore(first.plus(RETURNS_RETRIED_FOR))) {
                    send(job, minion, result);
                }
            });
        } else if (minion.up) {
            fire(new Returned(job, minion.id, result));
            if (cachesReturns && cache.containsKey(job.jid())) {
                cache.get(job.jid()).results.putIfAbsent(minion.id, result);
            }
        }
    }

    /** Ends the minion's running jobs now, with that result. */
    public void finish(String id, Result result) {
        SimulatedMinion minion = minions.get(id);
        List.copyOf(minion.running.values()).forEach(job -> send(minion.running.remove(job.jid()), minion, result));
    }

    public void fire(Event event) {
        (layout == Layout.CLUSTER ? peers : List.of(this))
                .stream()
                        .filter(peer -> peer.up || peers.size() == 1)
                        .forEach(peer -> peer.bus.forEach(listener -> listener.accept(event)));
    }

    public void kill(SimulatedMinion minion) {
        minion.downSince = minion.up ? timeline.instant() : minion.downSince;
        minion.up = false;
        minion.lastUnreachable = timeline.instant();
        minion.running.clear();
        minion.forgetJids();
        minion.unsentReturns.clear();
    }

    /** As when a network heals: it answers again, and no event says so. */
    public void reviveUnheard(SimulatedMinion minion) {
        revive(minion, List.of());
    }

    public void revive(SimulatedMinion minion) {
        revive(minion, peers);
    }

    private void revive(SimulatedMinion minion, List<SimulatedMaster> told) {
        if (!minion.up) {
            minion.up = true;
            minion.pid++;
            minion.lastBroken = timeline.instant();
            minion.lastStart = timeline.instant();
            startQueued(minion);
            minion.lastUnreachable = timeline.instant();
            told.stream().filter(peer -> peer.isConnected(minion)).forEach(peer -> peer.fire(new SignedIn(minion.id)));
        }
    }

    public void crash() {
        up = false;
        starts++;
        minions.values().forEach(minion -> minion.unconnected.add(this));
        if (layout == Layout.FAILOVER) {
            SimulatedMaster other = peers.get(1 - peers.indexOf(this));
            long wait = 0;
            for (SimulatedMinion minion : minions.values()) {
                timeline.after(500 + (wait += 700) % 3000, () -> other.reconnect(minion));
            }
        }
    }

    /** The master takes publishes at once; each minion is back after its own delay. */
    public void restart(LongSupplier reconnectMillis) {
        up = true;
        int start = starts;
        for (SimulatedMinion minion : minions.values()) {
            timeline.after(reconnectMillis.getAsLong(), () -> {
                if (start == starts) {
                    reconnect(minion);
                }
            });
        }
    }

    private void reconnect(SimulatedMinion minion) {
        if (!up
                || strangers.contains(minion)
                || (layout == Layout.FAILOVER && minion.unconnected.size() < peers.size())) {
            return;
        }
        minion.unconnected.remove(this);
        if (minion.up) {
            fire(new SignedIn(minion.id));
        }
        List<Runnable> unsent = List.copyOf(minion.unsentReturns);
        minion.unsentReturns.clear();
        unsent.forEach(Runnable::run);
    }
}
