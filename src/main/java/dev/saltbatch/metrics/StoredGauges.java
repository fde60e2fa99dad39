package dev.saltbatch.metrics;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.StoreUnavailable;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The gauges that are read from the database, and so are the same on every replica. Without it they are NaN. */
final class StoredGauges {
    /** One scrape reads all gauges within this time. */
    private static final Duration FRESH = Duration.ofSeconds(1);

    private record Snapshot(Map<String, BatchStatistics.Count> counts, double webhookSeconds) {}

    private final BatchStatistics statistics;
    private final List<String> masters;
    private final MeterRegistry registry;
    private @Nullable Snapshot snapshot;
    private long readAt = System.nanoTime() - FRESH.toNanos();

    StoredGauges(BatchStatistics statistics, List<String> masters, MeterRegistry registry) {
        this.statistics = statistics;
        this.masters = masters;
        this.registry = registry;
    }

    void register() {
        Gauge.builder("saltbatch.database.up", () -> current().isPresent() ? 1 : 0)
                .description("1 if this replica reaches the database")
                .register(registry);
        Gauge.builder(
                        "saltbatch.webhook.age",
                        () -> current().map(Snapshot::webhookSeconds).orElse(Double.NaN))
                .description("How long the oldest undelivered webhook message has waited")
                .baseUnit("seconds")
                .register(registry);
        masters.forEach(this::register);
    }

    private void register(String master) {
        for (BatchState state : BatchState.values()) {
            if (!state.isFinished()) {
                gauge(
                        master,
                        "batches",
                        "Unfinished batches",
                        count -> count.batches().getOrDefault(state, 0),
                        "state",
                        Text.word(state));
            }
        }
        for (MinionState state : MinionState.values()) {
            gauge(
                    master,
                    "minions",
                    "Minions of unfinished batches",
                    count -> count.minions().getOrDefault(state, 0L),
                    "state",
                    Text.word(state));
        }
        gauge(
                master,
                "slots.in.use",
                "Minions that hold a slot",
                count -> count.minions().getOrDefault(MinionState.RUNNING, 0L));
        gauge(master, "batches.set.aside", "Batches that cannot be run", BatchStatistics.Count::setAside);
        gauge(
                master,
                "outbox.age.seconds",
                "How long the oldest unsent start or done event has waited",
                BatchStatistics.Count::outboxSeconds);
        gauge(master, "master.frozen", "1 while the master is frozen", count -> count.frozen() ? 1 : 0);
        gauge(
                master,
                "batches.outside.window",
                "Batches that wait for a window of their calendar",
                BatchStatistics.Count::outsideWindow);
        gauge(master, "batches.at.gate", "Batches that wait for a gate to pass", BatchStatistics.Count::atGate);
        gauge(master, "master.owned", "1 if some replica holds the master's lease", count -> count.owned() ? 1 : 0);
        gauge(
                master,
                "master.up",
                "1 if the owner hears the master and its calls are answered",
                count -> count.reachable() ? 1 : 0);
    }

    private void gauge(
            String master,
            String name,
            String description,
            ToDoubleFunction<BatchStatistics.Count> value,
            String... labels) {
        Gauge.builder(
                        "saltbatch." + name,
                        () -> current()
                                .map(now -> now.counts().get(master))
                                .map(value::applyAsDouble)
                                .orElse(Double.NaN))
                .description(description)
                .tag("master", master)
                .tags(labels)
                .register(registry);
    }

    private synchronized Optional<Snapshot> current() {
        if (System.nanoTime() - readAt >= FRESH.toNanos()) {
            try {
                snapshot = new Snapshot(
                        masters.stream().collect(Collectors.toMap(master -> master, statistics::of)),
                        statistics.webhookSeconds());
            } catch (StoreUnavailable away) {
                snapshot = null;
            }
            readAt = System.nanoTime();
        }
        return Optional.ofNullable(snapshot);
    }
}
