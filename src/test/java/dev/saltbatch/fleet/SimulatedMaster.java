package dev.saltbatch.fleet;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.springframework.util.PatternMatchUtils;

/** A Salt master with its minions, bus and job cache, as far as a batch can tell. Not thread-safe. */
public final class SimulatedMaster {
    /** Minions give up on a return some time after this. */
    private static final Duration RETURNS_RETRIED_FOR = Duration.ofSeconds(60);

    public record Job(String jid, Object tgt, Object fun, List<?> arg, Map<String, ?> kwarg, Object metadata) {}

    public record Result(Object value, int retcode) {}

    /** What a job does on a minion. With {@code downMillis} above 0 it restarts it, and no return comes. */
    public record Work(long millis, Result result, long downMillis) {
        public static Work taking(long millis, Object value, int retcode) {
            return new Work(millis, new Result(value, retcode), 0);
        }
    }

    public sealed interface Event {}

    public record Published(Job job, List<String> minions) implements Event {}

    public record Returned(Job job, String minion, Result result) implements Event {}

    public record SignedIn(String minion) implements Event {}

    public record Custom(String tag, Object data) implements Event {}

    /** A JID's entry in the job cache. */
    public static final class Entry {
        public Job latest;
        public final Map<String, Result> results = new LinkedHashMap<>();
    }

    public final Map<String, SimulatedMinion> minions = new LinkedHashMap<>();
    public final Map<String, Entry> cache = new HashMap<>();
    public final List<Consumer<Event>> bus = new CopyOnWriteArrayList<>();
    public BiFunction<Job, String, Work> work = (job, minion) -> Work.taking(0, true, 0);
    public boolean hasCache = true;

    private final Timeline timeline;
    private boolean up = true;
    private int starts;

    public SimulatedMaster(Timeline timeline) {
        this.timeline = timeline;
    }

    public SimulatedMinion add(String id) {
        return minions.computeIfAbsent(id, SimulatedMinion::new);
    }

    public boolean isUp() {
        return up;
    }

    public List<String> match(Object tgt) {
        if (tgt instanceof List<?> names) {
            return names.stream()
                    .map(String::valueOf)
                    .filter(minions::containsKey)
                    .toList();
        }
        return minions.keySet().stream()
                .filter(id -> PatternMatchUtils.simpleMatch(tgt.toString(), id))
                .toList();
    }

    /** Returns the matched minions. Those that are not connected get nothing, and nobody is told. */
    public List<String> publish(Job job) {
        List<String> matched = match(job.tgt());
        if (!matched.isEmpty()) {
            fire(new Published(job, matched));
            if (hasCache) {
                cache.computeIfAbsent(job.jid(), jid -> new Entry()).latest = job;
            }
        }
        for (String id : matched) {
            SimulatedMinion minion = minions.get(id);
            if (minion.up && minion.connected) {
                run(job, minion);
            } else {
                minion.lastUnreachable = timeline.instant();
            }
        }
        return matched;
    }

    private void run(Job job, SimulatedMinion minion) {
        String subject = job.arg().isEmpty() ? "" : String.valueOf(job.arg().get(0));
        switch (job.fun().toString()) {
            case "test.ping" -> answer(job, minion, true);
            case "saltutil.find_job" ->
                answer(job, minion, minion.isRunning(subject) ? Map.of("jid", subject) : Map.of());
            case "saltutil.term_job", "saltutil.kill_job" ->
                answer(job, minion, minion.running.remove(subject) == null ? "" : "Signal sent");
            case "grains.get" -> answer(job, minion, minion.grains.getOrDefault(subject, ""));
            case "[grains.get, status.uptime]" ->
                answer(job, minion, Map.of("grains.get", minion.pid, "status.uptime", "unavailable"));
            default -> begin(job, minion);
        }
    }

    private void answer(Job job, SimulatedMinion minion, Object value) {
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
                timeline.after(planned.downMillis(), () -> revive(minion));
            } else {
                send(job, minion, planned.result());
            }
        });
    }

    private void send(Job job, SimulatedMinion minion, Result result) {
        Instant first = timeline.instant();
        if (!minion.up || !minion.connected) {
            minion.lastUnreachable = first;
        }
        if (minion.up && !minion.connected) {
            minion.unsentReturns.add(() -> {
                if (timeline.instant().isBefore(first.plus(RETURNS_RETRIED_FOR))) {
                    send(job, minion, result);
                }
            });
        } else if (minion.up) {
            fire(new Returned(job, minion.id, result));
            if (cache.containsKey(job.jid())) {
                cache.get(job.jid()).results.putIfAbsent(minion.id, result);
            }
        }
    }

    public void fire(Event event) {
        bus.forEach(listener -> listener.accept(event));
    }

    public void kill(SimulatedMinion minion) {
        minion.up = false;
        minion.lastUnreachable = timeline.instant();
        minion.running.clear();
        minion.unsentReturns.clear();
    }

    public void revive(SimulatedMinion minion) {
        if (!minion.up) {
            minion.up = true;
            minion.pid++;
            minion.lastUnreachable = timeline.instant();
            if (minion.connected) {
                fire(new SignedIn(minion.id));
            }
        }
    }

    public void crash() {
        up = false;
        starts++;
        minions.values().forEach(minion -> minion.connected = false);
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
        minion.connected = true;
        if (minion.up) {
            fire(new SignedIn(minion.id));
        }
        List<Runnable> unsent = List.copyOf(minion.unsentReturns);
        minion.unsentReturns.clear();
        unsent.forEach(Runnable::run);
    }
}
