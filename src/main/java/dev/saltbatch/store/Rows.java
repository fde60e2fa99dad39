package dev.saltbatch.store;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Checkpoint;
import dev.saltbatch.batch.Counts;
import dev.saltbatch.batch.HistoryEntry;
import dev.saltbatch.batch.Incarnation;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Origin;
import dev.saltbatch.batch.Phase;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.AttemptView;
import dev.saltbatch.scheduler.port.BatchView;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Reads the rows of each table. */
final class Rows {
    /** Of {@code batch}: all but the encrypted columns. */
    static final String BATCH_COLUMNS = """
            jid, origin, retry_of, master, name, fun, steps, tgt, tgt_type, metadata, created_by, created_at, state,
            reason_code, reason, warning, window_size, pinging, queued, running, succeeded, failed, timed_out, down,
            skipped, started_at, finished_at, checkpoint
            """;

    private final ResultSet row;

    private Rows(ResultSet row) {
        this.row = row;
    }

    static BatchView batch(ResultSet row, int number) throws SQLException {
        var columns = new Rows(row);
        var status = new BatchStatus(
                columns.word(BatchState.class, "state"),
                columns.reason(),
                row.getObject("window_size", Integer.class),
                new Counts(
                        row.getInt("pinging"),
                        row.getInt("queued"),
                        row.getInt("running"),
                        row.getInt("succeeded"),
                        row.getInt("failed"),
                        row.getInt("timed_out"),
                        row.getInt("down"),
                        row.getInt("skipped")),
                columns.time("started_at"),
                columns.time("finished_at"),
                StoredJson.read(row.getString("checkpoint"), Checkpoint.class));
        return new BatchView(
                new Jid(row.getString("jid")),
                columns.word(Origin.class, "origin"),
                columns.jid("retry_of"),
                row.getString("master"),
                row.getString("name"),
                row.getString("fun"),
                row.getInt("steps"),
                row.getString("tgt"),
                row.getString("tgt_type"),
                row.getString("metadata"),
                row.getString("created_by"),
                requireNonNull(columns.time("created_at")),
                status,
                row.getString("warning"));
    }

    static MinionRecord minion(ResultSet row, int number) throws SQLException {
        var columns = new Rows(row);
        Long expected = row.getObject("expected_millis", Long.class);
        return new MinionRecord(
                new MinionId(row.getString("id")),
                columns.word(MinionState.class, "state"),
                row.getString("group_name"),
                columns.reason(),
                row.getObject("retcode", Integer.class),
                row.getBoolean("late"),
                columns.time("started_at"),
                columns.time("finished_at"),
                row.getString("phase") == null ? null : columns.work(),
                expected == null ? null : Duration.ofMillis(expected));
    }

    private MinionRecord.Work work() throws SQLException {
        String incarnation = row.getString("incarnation");
        return new MinionRecord.Work(
                word(Phase.class, "phase"),
                row.getInt("step"),
                row.getInt("attempt"),
                jid("jid"),
                row.getInt("slice"),
                requireNonNull(time("since")),
                row.getBoolean("seen_running"),
                incarnation == null ? null : StoredJson.read(incarnation, Incarnation.class));
    }

    static AttemptView attempt(ResultSet row, int number) throws SQLException {
        var columns = new Rows(row);
        return new AttemptView(
                new MinionId(row.getString("minion")),
                row.getInt("step"),
                row.getInt("attempt"),
                new Jid(row.getString("jid")),
                columns.word(MinionState.class, "state"),
                columns.reason(),
                row.getObject("retcode", Integer.class),
                row.getString("returned"),
                row.getBoolean("late"),
                requireNonNull(columns.time("started_at")),
                requireNonNull(columns.time("finished_at")));
    }

    static HistoryEntry history(ResultSet row, int number) throws SQLException {
        var columns = new Rows(row);
        return new HistoryEntry(
                row.getInt("number"),
                requireNonNull(columns.time("at")),
                row.getString("actor"),
                columns.word(HistoryEntry.Kind.class, "kind"),
                row.getString("text"));
    }

    private <E extends Enum<E>> E word(Class<E> type, String column) throws SQLException {
        return Text.constant(type, row.getString(column));
    }

    private @Nullable Reason reason() throws SQLException {
        String text = row.getString("reason");
        return text == null ? null : word(Reason.Code.class, "reason_code").because(text);
    }

    private @Nullable Instant time(String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    private @Nullable Jid jid(String column) throws SQLException {
        String value = row.getString(column);
        return value == null ? null : new Jid(value);
    }
}
