package dev.saltbatch.store;

import dev.saltbatch.SetupException;
import dev.saltbatch.batch.Announcement;
import dev.saltbatch.batch.BatchSpec;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Command;
import dev.saltbatch.batch.Credentials;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MasterProfile;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.StoredBatch;
import dev.saltbatch.batch.Text;
import dev.saltbatch.batch.request.BadRequest;
import dev.saltbatch.batch.request.RequestReader;
import dev.saltbatch.batch.request.StandInRequest;
import dev.saltbatch.scheduler.port.BatchReader;
import dev.saltbatch.scheduler.port.BatchView;
import dev.saltbatch.scheduler.port.Lease;
import dev.saltbatch.scheduler.port.OwnerStore;
import dev.saltbatch.scheduler.port.Receivers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class PostgresOwnerStore implements OwnerStore {
    private static final int LOAD_PAGE = 10_000;

    private final Sql sql;
    private final PostgresRequestStore requests;
    private final BatchReader reader;
    private final Receivers receivers;

    PostgresOwnerStore(Sql sql, PostgresRequestStore requests, BatchReader reader, Receivers receivers) {
        this.receivers = receivers;
        this.sql = sql;
        this.requests = requests;
        this.reader = reader;
    }

    /** One statement, so one snapshot: no command is seen without its batch. */
    @Override
    public Agenda agenda(String master) {
        var agenda = new Agenda(new ArrayList<>(), new ArrayList<>());
        return sql.run(jdbc -> {
            jdbc.sql("""
                            SELECT NULL::bigint AS id, jid, NULL AS command FROM batch WHERE master = ? AND finished_at IS NULL
                            UNION ALL
                            SELECT id, batch, command FROM command WHERE master = ?
                            ORDER BY id, jid
                            """).params(master, master).query(row -> {
                var jid = new Jid(row.getString("jid"));
                String command = row.getString("command");
                if (command == null) {
                    agenda.batches().add(jid);
                } else if (isKnown(command)) {
                    agenda.commands().add(new Pending(row.getLong("id"), jid, StoredJson.read(command, Command.class)));
                }
            });
            return agenda;
        });
    }

    private static boolean isKnown(String command) {
        Object kind = StoredJson.readObject(command).get("kind");
        return Stream.of(Command.Kind.values()).anyMatch(known -> known.name().equals(kind));
    }

    @Override
    public StoredBatch load(Jid batch, MasterProfile master) {
        var minions = new ArrayList<MinionRecord>();
        StoredBatch stored = stored(batch, master, minions);
        minions.addAll(allMinions(batch, stored.status()));
        return stored;
    }

    @Override
    public StoredBatch loadWithoutRequest(Jid batch, MasterProfile master) {
        BatchView view = reader.find(batch).orElseThrow();
        return standIn(view, master, allMinions(batch, view.status()));
    }

    private static StoredBatch standIn(BatchView view, MasterProfile master, List<MinionRecord> minions) {
        List<String> functions = IntStream.rangeClosed(1, view.steps())
                .mapToObj(view::functionOf)
                .toList();
        BatchSpec spec = StandInRequest.of(
                functions, StoredJson.readObject(view.metadataJson()), view.status(), minions, master);
        return new StoredBatch(view.jid(), view.origin(), spec, view.status(), minions, null, true);
    }

    private List<MinionRecord> allMinions(Jid batch, BatchStatus status) {
        var minions = new ArrayList<MinionRecord>();
        while (minions.size() < status.counts().targeted()) {
            String after = minions.isEmpty()
                    ? null
                    : minions.get(minions.size() - 1).id().value();
            if (!minions.addAll(reader.minions(batch, Set.of(), after, LOAD_PAGE))) {
                throw new IllegalStateException("Minion rows are missing.");
            }
        }
        return minions;
    }

    /** Judging a late return needs only what is stored in the clear, so it works whatever has become of the key. */
    private StoredBatch finished(Jid batch, MasterProfile master, List<MinionRecord> minions) {
        try {
            return stored(batch, master, minions);
        } catch (SetupException | BadRequest unreadable) {
            return standIn(reader.find(batch).orElseThrow(), master, minions);
        }
    }

    private StoredBatch stored(Jid batch, MasterProfile master, List<MinionRecord> minions) {
        BatchSpec spec = RequestReader.read(requests.request(batch), master);
        BatchView view = reader.find(batch).orElseThrow();
        return new StoredBatch(
                batch,
                view.origin(),
                spec,
                view.status(),
                minions,
                view.origin().isGateway() ? credentials(batch) : null);
    }

    @Override
    public @Nullable Credentials credentials(Jid batch) {
        return requests.credentials(batch);
    }

    @Override
    public List<StoredBatch> awaitingLateReturns(String master, MasterProfile profile, Collection<Errand> errands) {
        var columns = new Columns<>(List.copyOf(errands)).add(Errand::jid).add(Errand::minion);
        List<Errand> waiting = sql.run(jdbc -> jdbc.sql("""
                        SELECT attempt.batch, attempt.minion
                        FROM unnest(?, ?) AS errand (jid, minion)
                        JOIN attempt USING (jid, minion)
                        JOIN batch ON batch.jid = attempt.batch
                        WHERE attempt.returned IS NULL AND batch.finished_at IS NOT NULL AND batch.master = ?
                  AND NOT batch.expired
                        """)
                .params(columns.parameters())
                .param(master)
                .query((row, number) -> new Errand(new Jid(row.getString(1)), new MinionId(row.getString(2))))
                .list());
        var byBatch = new LinkedHashMap<Jid, List<MinionRecord>>();
        for (Errand errand : new LinkedHashSet<>(waiting)) {
            reader.minion(errand.jid(), errand.minion())
                    .ifPresent(byBatch.computeIfAbsent(errand.jid(), batch -> new ArrayList<>())::add);
        }
        return byBatch.entrySet().stream()
                .map(batch -> finished(batch.getKey(), profile, batch.getValue()))
                .toList();
    }

    @Override
    public Map<MinionId, Duration> expectedTimes(Jid batch, List<MinionId> minions) {
        return sql.run(jdbc -> EarlierRuns.of(jdbc, batch, minions));
    }

    @Override
    public List<Announcement> outbox(String master, int limit) {
        return sql.run(jdbc -> jdbc.sql(
                        "SELECT batch, kind, data FROM outbox WHERE master = ? AND data IS NOT NULL AND kind IN ('start', 'done') ORDER BY id LIMIT ?")
                .params(master, limit)
                .query((row, number) -> new Announcement(
                        new Jid(row.getString("batch")),
                        Text.constant(Announcement.Kind.class, row.getString("kind")),
                        StoredJson.readObject(row.getString("data"))))
                .list());
    }

    @Override
    public boolean commit(Lease lease, Commit commit) {
        var writer = new CommitWriter(lease.master(), commit, receivers); // encodes everything before any lock is taken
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
    public void report(Lease lease, @Nullable Reason problem) {
        sql.run(jdbc -> jdbc.sql("UPDATE lease SET problem = ? WHERE master = ? AND epoch = ?")
                .param(Reason.textOf(problem))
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
}
