package dev.saltbatch.webhook;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.request.Launch;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads what a stored message reports. Retention keeps a rollout until its messages are sent. Every method blocks. */
@Component
class Notices {
    /**
     * A rollout tells of its batches' ends, with two exceptions. It says nothing of a catch-up while it goes on waiting, and the first
     * that fails should not go unnoticed for a week. And one that had ended before the upgrade has no lines at all.
     */
    private static final String LINE_OF_BATCH = """
            SELECT batch.kind AS batch_kind, line.actor, line.kind, line.text, line.comment,
                   ARRAY(SELECT actor FROM history WHERE history.batch = line.batch AND history.kind = 'approved' AND history.number <= line.number
                         GROUP BY actor ORDER BY min(history.number)) AS approved_by,
                   ARRAY(SELECT minion.id FROM minion WHERE minion.batch = batch.jid AND troubled AND minion.state <> 'down'
                         ORDER BY minion.id LIMIT ?) AS failed,
                   (batch.kind = 'catch_up' AND batch.reason_code = 'minions_failed' AND cardinality(awaited) > 0 AND NOT EXISTS (
                        SELECT FROM batch earlier
                        WHERE earlier.rollout = batch.rollout AND earlier.number < batch.number AND earlier.kind = 'catch_up'
                          AND earlier.reason_code = 'minions_failed'))
                   OR (rollout.finished_at IS NOT NULL AND notes = 0) AS end_is_untold
            FROM history line JOIN batch ON batch.jid = line.batch JOIN rollout ON rollout.id = batch.rollout
            WHERE (line.batch, line.number) = (?, ?)
            """;

    private final Sql sql;

    Notices(Sql sql) {
        this.sql = sql;
    }

    Notice of(WebhookStore.Message message) {
        String[] type = message.type().split("\\.", 2);
        return switch (type[0]) {
            case "batch" -> sql.run(jdbc -> ofBatch(jdbc, message));
            case "rollout" -> sql.run(jdbc -> ofRollout(jdbc, message, type[1]));
            default ->
                new FiringNotice(type[1], message.at(), StoredJson.read(message.facts(), FiringNotice.Facts.class));
        };
    }

    private static Notice ofRollout(JdbcClient jdbc, WebhookStore.Message message, String kind) {
        RolloutFacts facts = StoredJson.read(message.facts(), RolloutFacts.class);
        return new RolloutNotice(
                asked(jdbc, requireNonNull(message.rollout())),
                asked(jdbc, facts.batch()),
                kind,
                requireNonNull(message.number()),
                facts);
    }

    private static Notice ofBatch(JdbcClient jdbc, WebhookStore.Message message) {
        Asked first = asked(jdbc, requireNonNull(message.rollout()));
        Asked batch = asked(jdbc, requireNonNull(message.batch()));
        int number = requireNonNull(message.number());
        return jdbc.sql(LINE_OF_BATCH)
                .params(RolloutFacts.NAMED, batch.jid(), number)
                .query((row, index) -> new BatchNotice(
                        first,
                        batch,
                        Text.constant(BatchKind.class, row.getString("batch_kind")),
                        new HistoryEntry(
                                number,
                                message.at(),
                                row.getString("actor"),
                                Text.constant(HistoryEntry.Kind.class, row.getString("kind")),
                                row.getString("text"),
                                row.getString("comment")),
                        StoredJson.read(message.facts(), BatchEvent.class),
                        texts(row, "approved_by"),
                        texts(row, "failed"),
                        row.getBoolean("end_is_untold")))
                .single();
    }

    private static Asked asked(JdbcClient jdbc, String jid) {
        return jdbc.sql("""
                SELECT name, batch.master, fun, left(tgt, 200) AS target, batch.dry_run, created_by, launch, phase, masters, rollout.dry_run AS all_dry,
                       ARRAY(SELECT one.name FROM rollout_phase AS one WHERE one.rollout = rollout.id AND one.name IS NOT NULL
                             GROUP BY one.name ORDER BY min(one.number)) AS phases
                FROM batch LEFT JOIN rollout ON rollout.id = batch.rollout WHERE jid = ?
                """)
                .param(jid)
                .query((row, index) -> new Asked(
                        jid,
                        row.getString("name"),
                        row.getString("master"),
                        row.getString("fun"),
                        row.getString("target"),
                        row.getBoolean("dry_run"),
                        row.getString("created_by"),
                        row.getString("launch") == null ? null : StoredJson.read(row.getString("launch"), Launch.class),
                        row.getString("phase"),
                        row.getArray("masters") == null
                                ? null
                                : new Asked.Whole(
                                        texts(row, "phases"), texts(row, "masters"), row.getBoolean("all_dry"))))
                .single();
    }

    private static List<String> texts(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }
}
