package dev.saltbatch.scheduler.sql;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.pool.StoredPools;
import dev.saltbatch.scheduler.OwnerStore;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.returns.StoredReturns;
import dev.saltbatch.store.sql.Columns;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.webhook.Receivers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Writes one turn of the loop: one statement for each table that changed. Each may be repeated without harm. */
final class CommitWriter {
    private record Row<T>(Jid batch, T value) {}

    private final List<Consumer<JdbcClient>> statements = new ArrayList<>();
    private final List<String> signalled;

    CommitWriter(String master, OwnerStore.Commit commit, Receivers receivers, StoredReturns returns) {
        List<Changes> changes = commit.changes();
        // A late return sets has_returns again.
        batches(changes.stream()
                .filter(one -> one.statusChanged()
                        || (one.status().finishedAt() != null && !one.attempts().isEmpty()))
                .toList());
        news(master, changes);
        minions(rows(changes, Changes::minions));
        statements.add(new AttemptWriter(returns).statementFor(changes));
        statements.add(StoredPools.writing(master, commit.pools()));
        webhooks(changes, receivers);
        history(rows(changes, Changes::history));
        announcements(master, rows(changes, Changes::announcements));
        announced(commit.announced());
        events(master, changes);

        statements.add(new Columns<>(commit.commandsApplied())
                .add("id::bigint", id -> id)
                .update("DELETE FROM command WHERE id = ANY (:id::bigint[])"));
        var cursor = new Columns<>(Stream.ofNullable(commit.cursor()).toList())
                .add("master", row -> master)
                .add("cursor", row -> row);
        statements.add(
                cursor.update(
                        "INSERT INTO stream_cursor (:columns) :rows ON CONFLICT (master) DO UPDATE SET cursor = excluded.cursor"));
        signalled = changes.stream()
                .filter(change -> !change.history().isEmpty())
                .map(change -> change.batch().value())
                .toList();
    }

    void write(JdbcClient jdbc) {
        statements.forEach(statement -> statement.accept(jdbc));
        Sql.signal(jdbc, Signals.Topic.BATCH, signalled);
    }

    private static <T> List<Row<T>> rows(List<Changes> changes, Function<Changes, List<T>> part) {
        return changes.stream()
                .flatMap(change -> part.apply(change).stream().map(value -> new Row<>(change.batch(), value)))
                .toList();
    }

    private void batches(List<Changes> rows) {
        var columns = new Columns<>(rows)
                .add("jid", Changes::batch)
                .add("state", Changes::status, BatchStatus::state)
                .addReason(row -> row.status().reason())
                .add("window_size::int", Changes::status, BatchStatus::window)
                .add("started_at::timestamptz", Changes::status, BatchStatus::startedAt)
                .add("finished_at::timestamptz", Changes::status, BatchStatus::finishedAt)
                .add("checkpoint", Changes::status, status -> StoredJson.write(status.checkpoint()));
        for (MinionState state : MinionState.values()) {
            columns.add(Text.word(state) + "::int", row -> row.status().counts().of(state));
        }
        statements.add(columns.update("""
                UPDATE batch
                SET credentials = CASE WHEN new.finished_at IS NULL THEN credentials END, has_returns = true,
                    (state, reason_code, reason, window_size, started_at, finished_at, checkpoint,
                     pinging, queued, running, succeeded, failed, timed_out, down, skipped)
                  = (new.state, new.reason_code, new.reason, new.window_size, new.started_at, new.finished_at, new.checkpoint,
                     new.pinging, new.queued, new.running, new.succeeded, new.failed, new.timed_out, new.down, new.skipped)
                FROM (:rows) AS new
                WHERE batch.jid = new.jid
                """));
    }

    /** A batch's end, and each late return after it, gives its rollout something to decide. With phases, so does all that concerns its other batches. */
    private void news(String master, List<Changes> changes) {
        Predicate<Changes> hasEnded = one -> one.statusChanged() && one.status().finishedAt() != null;
        List<Changes> told =
                changes.stream().filter(hasEnded.or(Changes::showsSteering)).toList();
        statements.add(new Columns<>(told)
                .add("jid", Changes::batch)
                .add("has_ended::boolean", hasEnded::test)
                .update("""
                INSERT INTO rollout_news (rollout, phase)
                SELECT rollout, phase_number FROM (:rows) AS new JOIN batch ON batch.jid = new.jid
                WHERE rollout IS NOT NULL AND (has_ended OR phase_number IS NOT NULL)
                """));
        statements.add(jdbc -> Sql.signal(jdbc, Signals.Topic.NEWS, told.isEmpty() ? List.of() : List.of(master)));
    }

    private void minions(List<Row<MinionRecord>> rows) {
        Function<Row<MinionRecord>, MinionRecord.@Nullable Work> work =
                row -> row.value().work();
        var columns = new Columns<>(rows)
                .add("batch", Row::batch)
                .add("id", Row::value, MinionRecord::id)
                .add("state", Row::value, MinionRecord::state)
                .addReason(row -> row.value().reason())
                .add("retcode::int", Row::value, MinionRecord::retcode)
                .add("late::boolean", Row::value, MinionRecord::late)
                .add("started_at::timestamptz", Row::value, MinionRecord::startedAt)
                .add("finished_at::timestamptz", Row::value, MinionRecord::finishedAt)
                .add("phase", work, MinionRecord.Work::slotUse)
                .add("step::int", work, MinionRecord.Work::step)
                .add("attempt::int", work, MinionRecord.Work::attempt)
                .add("jid", work, MinionRecord.Work::jid)
                .add("slice::int", work, MinionRecord.Work::slice)
                .add("since::timestamptz", work, MinionRecord.Work::since)
                .add("seen_running::boolean", work, MinionRecord.Work::seenRunning)
                .addJson("incarnation", work.andThen(one -> one == null ? null : one.before()))
                .addJson("delivery", work.andThen(one -> one == null ? null : one.delivery()))
                .addJson("course", row -> row.value().course())
                .add("rescued::boolean", Row::value, MinionRecord::rescued)
                .add("untouched::boolean", Row::value, MinionRecord::untouched)
                .add("group_name", Row::value, MinionRecord::group)
                .add("expected_millis::bigint", row -> row.value().expected(), Duration::toMillis);
        statements.add(columns.update("""
                INSERT INTO minion (:columns) :rows
                ON CONFLICT (batch, id) DO UPDATE
                SET (state, reason_code, reason, retcode, late, started_at, finished_at,
                     phase, step, attempt, jid, slice, since, seen_running, incarnation, group_name, expected_millis, course, rescued, untouched, delivery)
                  = (excluded.state, excluded.reason_code, excluded.reason, excluded.retcode, excluded.late,
                     excluded.started_at, excluded.finished_at, excluded.phase, excluded.step, excluded.attempt,
                     excluded.jid, excluded.slice, excluded.since, excluded.seen_running, excluded.incarnation,
                     excluded.group_name, excluded.expected_millis, excluded.course, excluded.rescued, excluded.untouched, excluded.delivery)
                """));
    }

    /** A repeated commit repeats its events, which readers are told to expect. */
    private void events(String master, List<Changes> rows) {
        var columns = new Columns<>(rows)
                .add("batch", Changes::batch)
                .add("master", row -> master)
                .add("data", row -> eventOf(row, row.minions(), row.history()));
        statements.add(columns.update("""
                INSERT INTO event (:columns)
                SELECT new.* FROM (:rows) AS new JOIN batch ON batch.jid = new.batch AND batch.origin <> 'preview'
                """));
    }

    private static String eventOf(Changes changes, List<MinionRecord> minions, List<HistoryEntry> history) {
        return StoredJson.write(BatchEvent.of(changes.batch(), changes.status(), minions, history));
    }

    /** This comes before the history is written, so that a repeated commit adds no message. */
    private void webhooks(List<Changes> changes, Receivers receivers) {
        record Message(String receiver, String type, Changes batch, HistoryEntry line) {}
        var rows = new ArrayList<Message>();
        for (Changes batch : changes) {
            for (HistoryEntry line : batch.history()) {
                String type = Receivers.BATCH_EVENTS.get(line.kind());
                if (type != null) {
                    receivers.wanting(type).forEach(receiver -> rows.add(new Message(receiver, type, batch, line)));
                }
            }
        }
        var columns = new Columns<>(rows)
                .add("receiver", Message::receiver)
                .add("type", Message::type)
                .add("at::timestamptz", Message::line, HistoryEntry::at)
                .add("batch", Message::batch, Changes::batch)
                .add("number::int", Message::line, HistoryEntry::number)
                .add("facts", Message::batch, batch -> eventOf(batch, List.of(), List.of()));
        statements.add(columns.update("""
                INSERT INTO webhook (:columns, rollout)
                SELECT new.*, batch.rollout FROM (:rows) AS new JOIN batch ON batch.jid = new.batch AND batch.rollout IS NOT NULL
                WHERE NOT EXISTS (SELECT FROM history WHERE (history.batch, history.number) = (new.batch, new.number))
                ORDER BY new.number
                """));
    }

    private void history(List<Row<HistoryEntry>> rows) {
        var columns = new Columns<>(rows)
                .add("batch", Row::batch)
                .add("number::int", Row::value, HistoryEntry::number)
                .add("at::timestamptz", Row::value, HistoryEntry::at)
                .add("actor", Row::value, HistoryEntry::by)
                .add("kind", Row::value, HistoryEntry::kind)
                .add("text", Row::value, HistoryEntry::text)
                .add("comment", Row::value, HistoryEntry::comment);
        statements.add(columns.update("INSERT INTO history (:columns) :rows ON CONFLICT DO NOTHING"));
    }

    private void announcements(String master, List<Row<Announcement>> rows) {
        var columns = new Columns<>(rows)
                .add("batch", Row::batch)
                .add("kind", Row::value, Announcement::kind)
                .add("master", row -> master)
                .add("peer", Row::value, Announcement::peer)
                .add("data", Row::value, announcement -> StoredJson.write(announcement.data()));
        statements.add(columns.update("INSERT INTO outbox (:columns) :rows ON CONFLICT DO NOTHING"));
    }

    private void announced(List<OwnerStore.Announced> rows) {
        var columns = new Columns<>(rows)
                .add("batch", OwnerStore.Announced::batch)
                .add("kind", OwnerStore.Announced::kind)
                .add("warning", OwnerStore.Announced::warning);
        statements.add(columns.update("""
                WITH done AS (:rows),
                     warned AS (UPDATE batch SET warning = concat_ws(' ', batch.warning, done.warning) FROM done
                           WHERE batch.jid = done.batch AND strpos(coalesce(batch.warning, ''), done.warning) = 0)
                UPDATE outbox SET data = NULL FROM done WHERE (outbox.batch, outbox.kind) = (done.batch, done.kind)
                """));
    }
}
