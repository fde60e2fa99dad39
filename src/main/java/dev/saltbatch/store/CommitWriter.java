package dev.saltbatch.store;

import dev.saltbatch.Highstate;
import dev.saltbatch.batch.Announcement;
import dev.saltbatch.batch.Attempt;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Changes;
import dev.saltbatch.batch.HistoryEntry;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.JobReturn;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.BatchEvent;
import dev.saltbatch.scheduler.port.OwnerStore;
import dev.saltbatch.scheduler.port.Receivers;
import dev.saltbatch.scheduler.port.Signals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Writes one turn of the loop: one statement for each table that changed. Each may be repeated without harm. */
final class CommitWriter {
    private record Row<T>(Jid batch, T value) {}

    private record Statement(String sql, Columns<?> columns) {}

    private final List<Statement> statements = new ArrayList<>();
    private final List<String> signalled;

    CommitWriter(String master, OwnerStore.Commit commit, Receivers receivers) {
        List<Changes> changes = commit.changes();
        batches(changes.stream().filter(Changes::statusChanged).toList());
        minions(rows(changes, Changes::minions));
        attempts(rows(changes, Changes::attempts));
        history(rows(changes, Changes::history));
        announcements(master, rows(changes, Changes::announcements));
        announced(commit.announced());
        events(master, changes);
        webhooks(changes, receivers);
        statements.add(new Statement(
                "DELETE FROM command WHERE id = ANY (?::bigint[])",
                new Columns<>(commit.commandsApplied()).add(id -> id)));
        signalled = changes.stream()
                .filter(change -> !change.history().isEmpty())
                .map(change -> change.batch().value())
                .toList();
    }

    void write(JdbcClient jdbc) {
        statements.forEach(statement -> statement.columns().update(jdbc, statement.sql()));
        Sql.signal(jdbc, Signals.Topic.BATCH, signalled);
    }

    private static <T> List<Row<T>> rows(List<Changes> changes, Function<Changes, List<T>> part) {
        return changes.stream()
                .flatMap(change -> part.apply(change).stream().map(value -> new Row<>(change.batch(), value)))
                .toList();
    }

    private void batches(List<Changes> rows) {
        var columns = new Columns<>(rows)
                .add(Changes::batch)
                .add(Changes::status, BatchStatus::state)
                .addReason(row -> row.status().reason())
                .add(Changes::status, BatchStatus::window)
                .add(Changes::status, BatchStatus::startedAt)
                .add(Changes::status, BatchStatus::finishedAt)
                .add(Changes::status, status -> StoredJson.write(status.checkpoint()));
        for (MinionState state : MinionState.values()) {
            columns.add(Changes::status, status -> status.counts().of(state));
        }
        statements.add(new Statement("""
                UPDATE batch
                SET credentials = CASE WHEN new.finished_at IS NULL THEN credentials END,
                    (state, reason_code, reason, window_size, started_at, finished_at, checkpoint,
                     pinging, queued, running, succeeded, failed, timed_out, down, skipped)
                  = (new.state, new.reason_code, new.reason, new.window_size, new.started_at, new.finished_at, new.checkpoint,
                     new.pinging, new.queued, new.running, new.succeeded, new.failed, new.timed_out, new.down, new.skipped)
                FROM unnest(?, ?, ?, ?, ?::int[], ?::timestamptz[], ?::timestamptz[], ?,
                            ?::int[], ?::int[], ?::int[], ?::int[], ?::int[], ?::int[], ?::int[], ?::int[])
                  AS new (jid, state, reason_code, reason, window_size, started_at, finished_at, checkpoint,
                          pinging, queued, running, succeeded, failed, timed_out, down, skipped)
                WHERE batch.jid = new.jid
                """, columns));
    }

    private void minions(List<Row<MinionRecord>> rows) {
        Function<Row<MinionRecord>, MinionRecord.@Nullable Work> work =
                row -> row.value().work();
        var columns = new Columns<>(rows)
                .add(Row::batch)
                .add(Row::value, MinionRecord::id)
                .add(Row::value, MinionRecord::state)
                .addReason(row -> row.value().reason())
                .add(Row::value, MinionRecord::retcode)
                .add(Row::value, MinionRecord::late)
                .add(Row::value, MinionRecord::startedAt)
                .add(Row::value, MinionRecord::finishedAt)
                .add(work, MinionRecord.Work::phase)
                .add(work, MinionRecord.Work::step)
                .add(work, MinionRecord.Work::attempt)
                .add(work, MinionRecord.Work::jid)
                .add(work, MinionRecord.Work::slice)
                .add(work, MinionRecord.Work::since)
                .add(work, MinionRecord.Work::seenRunning)
                .add(work, present -> present.before() == null ? null : StoredJson.write(present.before()))
                .add(Row::value, MinionRecord::group)
                .add(row -> row.value().expected(), Duration::toMillis);
        statements.add(new Statement("""
                INSERT INTO minion (batch, id, state, reason_code, reason, retcode, late, started_at, finished_at,
                                           phase, step, attempt, jid, slice, since, seen_running, incarnation, group_name, expected_millis)
                SELECT * FROM unnest(?, ?, ?, ?, ?, ?::int[], ?::boolean[], ?::timestamptz[], ?::timestamptz[],
                                     ?, ?::int[], ?::int[], ?, ?::int[], ?::timestamptz[], ?::boolean[], ?, ?, ?::bigint[])
                ON CONFLICT (batch, id) DO UPDATE
                SET (state, reason_code, reason, retcode, late, started_at, finished_at,
                     phase, step, attempt, jid, slice, since, seen_running, incarnation, group_name, expected_millis)
                  = (excluded.state, excluded.reason_code, excluded.reason, excluded.retcode, excluded.late,
                     excluded.started_at, excluded.finished_at, excluded.phase, excluded.step, excluded.attempt,
                     excluded.jid, excluded.slice, excluded.since, excluded.seen_running, excluded.incarnation,
                     excluded.group_name, excluded.expected_millis)
                """, columns));
    }

    private void attempts(List<Row<Attempt>> all) {
        // A time-out and its late return can fall in one turn, and one statement may not write a row twice.
        var latest = new LinkedHashMap<List<?>, Row<Attempt>>();
        all.forEach(row -> latest.merge(
                List.of(row.batch(), row.value().minion(), row.value().jid()),
                row,
                (earlier, later) -> new Row<>(row.batch(), later.value().after(earlier.value()))));
        Function<Row<Attempt>, @Nullable JobReturn> returned =
                row -> row.value().returned();
        var columns = new Columns<>(List.copyOf(latest.values()))
                .add(Row::batch)
                .add(Row::value, Attempt::minion)
                .add(Row::value, Attempt::step)
                .add(Row::value, Attempt::attempt)
                .add(Row::value, Attempt::jid)
                .add(Row::value, Attempt::state)
                .addReason(row -> row.value().reason())
                .add(returned, JobReturn::retcode)
                .add(returned, present -> StoredJson.write(present.value()))
                .add(Row::value, Attempt::late)
                .add(Row::value, Attempt::startedAt)
                .add(Row::value, Attempt::finishedAt)
                .add(Row::value, CommitWriter::errorOf);
        statements.add(new Statement("""
                INSERT INTO attempt (batch, minion, step, attempt, jid, state, reason_code, reason, retcode, returned, late,
                                     started_at, finished_at, error)
                SELECT * FROM unnest(?, ?, ?::int[], ?::int[], ?, ?, ?, ?, ?::int[], ?, ?::boolean[],
                                     ?::timestamptz[], ?::timestamptz[], ?)
                ON CONFLICT (batch, minion, step, attempt) DO UPDATE
                SET (state, reason_code, reason, retcode, returned, late, finished_at, error)
                  = (excluded.state, excluded.reason_code, excluded.reason, coalesce(excluded.retcode, attempt.retcode),
                     coalesce(excluded.returned, attempt.returned), excluded.late, excluded.finished_at, excluded.error)
                """, columns));
    }

    private static @Nullable String errorOf(Attempt attempt) {
        return attempt.state() == MinionState.FAILED && attempt.returned() != null
                ? Text.clip(Highstate.cause(attempt.returned().value()), 300)
                : null;
    }

    /** A repeated commit repeats its events, which readers are told to expect. */
    private void events(String master, List<Changes> rows) {
        var columns = new Columns<>(rows)
                .add(Changes::batch)
                .add(row -> master)
                .add(row -> StoredJson.write(BatchEvent.of(row.batch(), row.status(), row.minions(), row.history())));
        statements.add(new Statement("""
                INSERT INTO event (batch, master, data)
                SELECT new.* FROM unnest(?, ?, ?) AS new (batch, master, data)
                JOIN batch ON batch.jid = new.batch AND batch.origin <> 'preview'
                """, columns));
    }

    private void webhooks(List<Changes> changes, Receivers receivers) {
        record Message(String receiver, Changes batch, HistoryEntry line) {}
        var rows = new ArrayList<Message>();
        receivers
                .wanted()
                .forEach((receiver, kinds) -> changes.forEach(batch -> batch.history().stream()
                        .filter(line -> kinds.contains(line.kind()))
                        .forEach(line -> rows.add(new Message(receiver, batch, line)))));
        var columns = new Columns<>(rows)
                .add(Message::receiver)
                .add(Message::batch, Changes::batch)
                .add(Message::line, HistoryEntry::number)
                .add(
                        Message::batch,
                        batch -> StoredJson.write(BatchEvent.of(batch.batch(), batch.status(), List.of(), List.of())));
        statements.add(new Statement("""
                INSERT INTO webhook (receiver, batch, number, status)
                SELECT new.* FROM unnest(?, ?, ?::int[], ?) AS new (receiver, batch, number, status)
                JOIN batch ON batch.jid = new.batch AND batch.origin <> 'preview'
                ON CONFLICT DO NOTHING
                """, columns));
    }

    private void history(List<Row<HistoryEntry>> rows) {
        var columns = new Columns<>(rows)
                .add(Row::batch)
                .add(Row::value, HistoryEntry::number)
                .add(Row::value, HistoryEntry::at)
                .add(Row::value, HistoryEntry::by)
                .add(Row::value, HistoryEntry::kind)
                .add(Row::value, HistoryEntry::text);
        statements.add(new Statement("""
                INSERT INTO history (batch, number, at, actor, kind, text)
                SELECT * FROM unnest(?, ?::int[], ?::timestamptz[], ?, ?, ?)
                ON CONFLICT DO NOTHING
                """, columns));
    }

    private void announcements(String master, List<Row<Announcement>> rows) {
        var columns = new Columns<>(rows)
                .add(Row::batch)
                .add(Row::value, Announcement::kind)
                .add(row -> master)
                .add(Row::value, announcement -> StoredJson.write(announcement.data()));
        statements.add(new Statement(
                "INSERT INTO outbox (batch, kind, master, data) SELECT * FROM unnest(?, ?, ?, ?) ON CONFLICT DO NOTHING",
                columns));
    }

    private void announced(List<OwnerStore.Announced> rows) {
        var columns = new Columns<>(rows)
                .add(OwnerStore.Announced::batch)
                .add(OwnerStore.Announced::kind)
                .add(OwnerStore.Announced::warning);
        statements.add(new Statement("""
                WITH done AS (SELECT * FROM unnest(?, ?, ?) AS done (batch, kind, warning)),
                     warned AS (UPDATE batch SET warning = concat_ws(' ', batch.warning, done.warning) FROM done
                           WHERE batch.jid = done.batch AND strpos(coalesce(batch.warning, ''), done.warning) = 0)
                UPDATE outbox SET data = NULL FROM done WHERE (outbox.batch, outbox.kind) = (done.batch, done.kind)
                """, columns));
    }
}
