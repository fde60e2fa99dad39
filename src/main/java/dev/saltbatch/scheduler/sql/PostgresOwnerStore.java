package dev.saltbatch.scheduler.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.calendar.StoredRestrictions;
import dev.saltbatch.pool.StoredPools;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.scheduler.Lease;
import dev.saltbatch.scheduler.OwnerStore;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.returns.StoredReturns;
import dev.saltbatch.store.sql.Columns;
import dev.saltbatch.store.sql.Rows;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.webhook.Receivers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class PostgresOwnerStore implements OwnerStore {
    private final Sql sql;
    private final StoredBatches batches;
    private final Receivers receivers;
    private final StoredRestrictions restrictions;
    private final StoredReturns returns;
    private final StoredPools pools;

    PostgresOwnerStore(
            Sql sql,
            StoredBatches batches,
            Receivers receivers,
            StoredRestrictions restrictions,
            StoredReturns returns,
            StoredPools pools) {
        this.pools = pools;
        this.returns = returns;
        this.sql = sql;
        this.batches = batches;
        this.receivers = receivers;
        this.restrictions = restrictions;
    }

    /** One statement, so one snapshot: no command is seen without its batch. */
    @Override
    public PendingWork pendingWork(String master) {
        var unfinished = new ArrayList<Jid>();
        var commands = new ArrayList<Pending>();
        var poolsRevision = new StringBuilder();
        return sql.run(jdbc -> {
            jdbc.sql("""
                            SELECT NULL::bigint AS id, jid, NULL AS command FROM batch WHERE master = :master AND finished_at IS NULL
                            UNION ALL
                            SELECT id, batch, command FROM command WHERE master = :master
                    UNION ALL
                    SELECT NULL, NULL, (%s)
                            ORDER BY id, jid
                            """.formatted(StoredPools.REVISION))
                    .param("master", master)
                    .query(row -> {
                        String jid = row.getString("jid");
                        String command = row.getString("command");
                        if (jid == null) {
                            poolsRevision.append(requireNonNullElse(command, ""));
                        } else if (command == null) {
                            unfinished.add(new Jid(jid));
                        } else if (isKnown(command)) {
                            commands.add(new Pending(
                                    row.getLong("id"), new Jid(jid), StoredJson.read(command, Command.class)));
                        }
                    });
            return new PendingWork(
                    unfinished,
                    commands,
                    unfinished.isEmpty() ? Restrictions.NONE : restrictions.of(jdbc, master),
                    poolsRevision.toString());
        });
    }

    @Override
    public StoredPools.OfMaster pools(String master) {
        return pools.ofMaster(master);
    }

    private static boolean isKnown(String command) {
        Object kind = StoredJson.readObject(command).get("kind");
        return Stream.of(Command.Kind.values()).anyMatch(known -> known.name().equals(kind));
    }

    @Override
    public Map<Jid, Wait> waits(String master, Map<Jid, Wait> known) {
        String[] versions = known.entrySet().stream()
                .map(wait -> wait.getKey() + "/" + wait.getValue().version())
                .toArray(String[]::new);
        var waits = new HashMap<Jid, Wait>();
        return sql.run(jdbc -> {
            jdbc.sql("""
                    SELECT id, version, waits_until, CASE WHEN id || '/' || version <> ALL (:versions) THEN awaited END AS awaited
                    FROM (SELECT id, version, waits_until, awaited FROM rollout
                          WHERE master = :master AND finished_at IS NULL AND awaited <> '{}' AND masters IS NULL
                          UNION ALL
                          SELECT (SELECT min(jid) FROM batch WHERE (batch.rollout, phase_number) = (phase.rollout, phase.number)),
                                 version, waits_until, awaited
                          FROM rollout_phase AS phase WHERE master = :master AND awaited <> '{}') AS wait
                    """).params(Map.of("versions", versions, "master", master)).query(row -> {
                var id = new Jid(row.getString("id"));
                waits.put(
                        id,
                        row.getArray("awaited") == null
                                ? requireNonNull(known.get(id))
                                : new Wait(
                                        row.getInt("version"),
                                        requireNonNull(Rows.time(row, "waits_until")),
                                        Rows.minions(row, "awaited")));
            });
            return waits;
        });
    }

    @Override
    public void cameBack(String master, Set<MinionId> minions) {
        sql.inTransaction(jdbc -> {
            Sql.signal(jdbc, Signals.Topic.NEWS, List.of(master));
            return jdbc.sql("""
                    INSERT INTO rollout_news (rollout, phase, minion)
                    SELECT id, NULL, minion FROM rollout, unnest(awaited) AS minion
                    WHERE master = :master AND finished_at IS NULL AND masters IS NULL AND minion IN (SELECT unnest(:back))
                    UNION ALL
                    SELECT rollout, number, minion FROM rollout_phase, unnest(awaited) AS minion
                    WHERE master = :master AND awaited <> '{}' AND minion IN (SELECT unnest(:back))
                    """)
                    .params(Map.of(
                            "master",
                            master,
                            "back",
                            minions.stream().map(MinionId::value).toArray(String[]::new)))
                    .update();
        });
    }

    @Override
    public StoredBatch load(Jid batch) {
        return batches.load(batch);
    }

    @Override
    public StoredBatch loadWithoutRequest(Jid batch, MasterProfile master) {
        return batches.loadWithoutRequest(batch, master);
    }

    @Override
    public @Nullable Credentials credentials(Jid batch) {
        return batches.credentials(batch);
    }

    @Override
    public List<StoredBatch> awaitingLateReturns(String master, MasterProfile profile, Collection<MinionJob> jobs) {
        var columns =
                new Columns<>(List.copyOf(jobs)).add("jid", MinionJob::jid).add("minion", MinionJob::minion);
        var waiting = new LinkedHashMap<Jid, Set<MinionId>>();
        return sql.run(jdbc -> {
            columns.statement(jdbc, """
                    SELECT attempt.batch, attempt.minion FROM (:rows) AS returned
                    JOIN attempt ON attempt.jid = returned.jid AND coalesce(attempt.run_on, attempt.minion) = returned.minion
                    JOIN batch ON batch.jid = attempt.batch
                    WHERE attempt.retcode IS NULL AND batch.finished_at IS NOT NULL AND batch.master = :master AND NOT batch.expired
                    """).param("master", master).query(row -> {
                waiting.computeIfAbsent(new Jid(row.getString("batch")), batch -> new LinkedHashSet<>())
                        .add(new MinionId(row.getString("minion")));
            });
            return waiting.entrySet().stream()
                    .map(batch -> batches.loadFinished(batch.getKey(), profile, batch.getValue()))
                    .toList();
        });
    }

    @Override
    public Map<MinionId, Duration> expectedTimes(Jid batch, List<MinionId> minions) {
        return sql.run(jdbc -> EarlierRuns.of(jdbc, batch, minions));
    }

    @Override
    public List<Announcement> outbox(String master, int limit) {
        return sql.run(jdbc -> jdbc.sql(
                        "SELECT batch, kind, data, peer FROM outbox WHERE master = ? AND data IS NOT NULL ORDER BY id LIMIT ?")
                .params(master, limit)
                .query((row, number) -> new Announcement(
                        new Jid(row.getString("batch")),
                        Text.constant(Announcement.Kind.class, row.getString("kind")),
                        StoredJson.readObject(row.getString("data")),
                        row.getString("peer")))
                .list());
    }

    @Override
    public boolean commit(Lease lease, Commit commit) {
        var writer = new CommitWriter(
                lease.master(), commit, receivers, returns); // encodes everything before any lock is taken
        return underLease(lease, writer::write);
    }

    @Override
    public void explain(Lease lease, Jid batch, Reason reason) {
        underLease(
                lease,
                jdbc -> jdbc.sql("UPDATE batch SET reason_code = ?, reason = ? WHERE jid = ? AND finished_at IS NULL")
                        .params(Text.word(reason.code()), reason.text(), batch.value())
                        .update());
    }

    @Override
    public void warn(Lease lease, Jid batch, Collection<String> texts) {
        underLease(
                lease,
                jdbc -> texts.forEach(text -> jdbc.sql("""
        UPDATE batch SET warning = concat_ws(' ', warning, :text::text)
        WHERE jid = :jid AND (warning IS NULL OR (length(warning) < 2000 AND strpos(warning, :text) = 0))
        """)
                        .params(Map.of("jid", batch.value(), "text", text))
                        .update()));
    }

    @Override
    public void report(Lease lease, Report report) {
        sql.run(jdbc -> jdbc.sql("UPDATE lease SET problem = ?, stream = ?, peers = ? WHERE master = ? AND epoch = ?")
                .param(Reason.textOf(report.problem()))
                .param(report.stream())
                .param(StoredJson.write(report.peers()))
                .params(lease.master(), lease.epoch())
                .update());
    }

    /** The lock lasts until the commit, so a takeover comes either before all of this or after all of it. */
    private boolean underLease(Lease lease, Consumer<JdbcClient> writes) {
        return sql.inTransaction(jdbc -> {
            boolean current = jdbc.sql("""
                    SELECT epoch FROM lease WHERE master = ? AND epoch = ? AND server = pg_postmaster_start_time()
                    FOR KEY SHARE
                    """)
                    .params(lease.master(), lease.epoch())
                    .query(Long.class)
                    .optional()
                    .isPresent();
            if (current) {
                writes.accept(jdbc);
            }
            return current;
        });
    }

    @Override
    public @Nullable String cursor(String master) {
        return sql.run(jdbc -> jdbc.sql("SELECT cursor FROM stream_cursor WHERE master = ?")
                        .param(master)
                        .query(String.class)
                        .optional())
                .orElse(null);
    }
}
