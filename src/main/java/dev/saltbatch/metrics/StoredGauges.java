package dev.saltbatch.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.pool.HeldBatch;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.PeerStatus;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.store.DatabaseSettings;
import dev.saltbatch.store.DiskRoom;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The gauges that are read from the database, and so are the same on every replica. Without it they are NaN. */
final class StoredGauges {
    /** One scrape reads all gauges within this time. */
    private static final Duration FRESH = Duration.ofSeconds(1);

    /** One row of figures about a master and its unfinished batches. */
    private static final String OF_MASTER = """
            WITH held AS (SELECT problem, peers FROM lease WHERE master = :master AND owner IS NOT NULL AND expires_at > now())
            SELECT now(), sum(pinging) AS pinging, sum(queued) AS queued, sum(running) AS running, sum(succeeded) AS succeeded,
                   sum(failed) AS failed, sum(timed_out) AS timed_out, sum(down) AS down, sum(skipped) AS skipped,
                   count(*) FILTER (WHERE reason_code = 'internal_error') AS set_aside,
                   count(*) FILTER (WHERE reason_code = 'outside_window') AS outside_window,
                   count(*) FILTER (WHERE reason_code = 'gate') AS at_gate,
                   (SELECT extract(epoch FROM now() - min(created_at)) FROM outbox
                    WHERE master = :master AND data IS NOT NULL) AS outbox_age,
                   (SELECT count(*) FROM master_freeze WHERE master = :master) AS frozen,
                   (SELECT count(*) FROM held) AS owned, (SELECT peers FROM held) AS peers,
                   (SELECT count(*) FROM held WHERE problem IS NULL) AS up
            FROM batch WHERE master = :master AND finished_at IS NULL
            """;

    private static final String BY_STATE =
            "SELECT state, count(*) FROM batch WHERE master = ? AND finished_at IS NULL GROUP BY state";

    private static final String WEBHOOK_AGE =
            "SELECT coalesce(extract(epoch FROM now() - min(created_at)), 0) FROM webhook";

    private record Snapshot(
            Map<String, Map<String, @Nullable Object>> byMaster,
            RolloutFigures rollouts,
            double webhookSeconds,
            DiskRoom disk) {}

    private final Sql sql;
    private final DatabaseSettings database;
    private final List<String> masters;
    private final List<SaltMaster> withPeers;
    private final MeterRegistry registry;
    private @Nullable Snapshot snapshot;
    private long readAt = System.nanoTime() - FRESH.toNanos();

    StoredGauges(Sql sql, DatabaseSettings database, Masters masters, MeterRegistry registry) {
        this.sql = sql;
        this.database = database;
        this.masters = masters.names();
        this.withPeers = masters.all();
        this.registry = registry;
    }

    void register() {
        for (RolloutState state : RolloutState.values()) {
            if (!state.isFinished()) {
                ofRollouts(
                        "rollouts",
                        all -> all.unfinished().getOrDefault(state, 0),
                        "Unfinished rollouts",
                        "state",
                        Text.word(state));
            }
        }
        ofRollouts("minions.awaited", RolloutFigures::awaited, "Down minions that rollouts wait for");
        ofRollouts(
                "rollouts.rollback.failed",
                RolloutFigures::rollbacksFailed,
                "Rollouts whose rollback failed within a day, and is not mended");
        ofRollouts(
                "rollout.undecided.age.seconds",
                RolloutFigures::undecidedSeconds,
                "How long the oldest news of a rollout has waited for a decision");
        Gauge.builder("saltbatch.database.up", () -> current().isPresent() ? 1 : 0)
                .description("1 if this replica reaches the database")
                .register(registry);
        Gauge.builder(
                        "saltbatch.webhook.age",
                        () -> current().map(Snapshot::webhookSeconds).orElse(Double.NaN))
                .description("How long the oldest undelivered webhook message has waited")
                .baseUnit("seconds")
                .register(registry);
        ofDisk("size.bytes", DiskRoom::size, "The room that the database takes");
        ofDisk("free.bytes", DiskRoom::free, "The room that it has left, if that is known");
        ofDisk("disk.low", disk -> disk.isLow() ? 1 : 0, "1 if that room may not last a month");
        for (BatchState state : BatchState.values()) {
            if (!state.isFinished()) {
                gauge("batches", "batches " + Text.word(state), "Unfinished batches", "state", Text.word(state));
            }
        }
        for (MinionState state : MinionState.values()) {
            gauge("minions", Text.word(state), "Minions of unfinished batches", "state", Text.word(state));
        }
        gauge("slots.in.use", "running", "Minions that hold a slot");
        gauge("batches.set.aside", "set_aside", "Batches that cannot be run");
        gauge("outbox.age.seconds", "outbox_age", "How long the oldest unsent start or done event has waited");
        gauge("master.frozen", "frozen", "1 while the master is frozen");
        gauge("batches.outside.window", "outside_window", "Batches that wait for a window of their calendar");
        gauge("batches.at.gate", "at_gate", "Batches that wait for a gate to pass");
        gauge("batches.at.pool", "at_pool", "Batches that wait for room in a pool");
        gauge("pool.hold.seconds", "pool_hold", "How long pools have held a batch that has no minion at work");
        gauge("master.owned", "owned", "1 if some replica holds the master's lease");
        gauge("master.up", "up", "1 if the owner hears the master and its calls are answered");
        withPeers.forEach(master -> master.peerNames()
                .forEach(peer -> gauge(
                        List.of(master.name()),
                        "peer.up",
                        "peer " + peer,
                        "1 if the owner hears that peer and its calls are answered",
                        "peer",
                        peer)));
    }

    private void ofDisk(String name, Function<DiskRoom, @Nullable Number> figure, String description) {
        Gauge.builder(
                        "saltbatch.database." + name,
                        () -> current().map(Snapshot::disk).map(figure).orElse(Double.NaN))
                .description(description)
                .register(registry);
    }

    /** These have no label for the master, since a rollout is one change wherever its batches run. */
    private void ofRollouts(
            String name, Function<RolloutFigures, Number> figure, String description, String... labels) {
        Gauge.builder(
                        "saltbatch." + name,
                        () -> current().map(Snapshot::rollouts).map(figure).orElse(Double.NaN))
                .description(description)
                .tags(labels)
                .register(registry);
    }

    /** A figure for which there are no rows is 0. */
    private void gauge(String name, String figure, String description, String... labels) {
        gauge(masters, name, figure, description, labels);
    }

    private void gauge(List<String> some, String name, String figure, String description, String... labels) {
        some.forEach(master -> Gauge.builder(
                        "saltbatch." + name,
                        () -> current()
                                .map(now -> now.byMaster().get(master))
                                .map(figures -> (Number) requireNonNullElse(figures.get(figure), 0))
                                .orElse(Double.NaN))
                .description(description)
                .tag("master", master)
                .tags(labels)
                .register(registry));
    }

    private synchronized Optional<Snapshot> current() {
        if (System.nanoTime() - readAt >= FRESH.toNanos()) {
            try {
                snapshot = sql.run(jdbc -> new Snapshot(
                        masters.stream().collect(Collectors.toMap(master -> master, master -> figuresOf(jdbc, master))),
                        RolloutFigures.read(jdbc),
                        jdbc.sql(WEBHOOK_AGE).query(Double.class).single(),
                        DiskRoom.read(jdbc, database)));
            } catch (StoreUnavailable away) {
                snapshot = null;
            }
            readAt = System.nanoTime();
        }
        return Optional.ofNullable(snapshot);
    }

    private static Map<String, @Nullable Object> figuresOf(JdbcClient jdbc, String master) {
        var figures = new HashMap<String, @Nullable Object>(
                jdbc.sql(OF_MASTER).param("master", master).query().singleRow());
        jdbc.sql(BY_STATE).param(master).query(row -> {
            figures.put("batches " + row.getString(1), row.getLong(2));
        });
        if (figures.get("peers") instanceof String json) {
            Stream.of(StoredJson.read(json, PeerStatus[].class))
                    .forEach(
                            peer -> figures.put("peer " + peer.name(), peer.problem() == null ? figures.get("up") : 0));
        }
        List<HeldBatch> held = HeldBatch.allOn(jdbc, master);
        Instant now = ((Timestamp) requireNonNull(figures.get("now"))).toInstant();
        figures.put("at_pool", held.size());
        figures.put(
                "pool_hold",
                held.stream()
                        .map(HeldBatch::since)
                        .filter(Objects::nonNull)
                        .mapToLong(since -> Duration.between(since, now).toSeconds())
                        .reduce(0, Math::max));
        return figures;
    }
}
