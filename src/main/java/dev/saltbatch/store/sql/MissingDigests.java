package dev.saltbatch.store.sql;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.format.StoredJson;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Adds digests to the returns that a release without them stored. */
@Component
public class MissingDigests {
    private record Row(String minion, int step, int attempt, ReturnDigest digest) {}

    private final Sql sql;

    MissingDigests(Sql sql) {
        this.sql = sql;
    }

    /** Works in pieces of a few megabytes. The owner never rewrites an ended attempt that has its return. */
    public void fillIn(Jid batch) {
        for (String from = ""; from != null; ) {
            String first = from;
            List<Row> rows = sql.run(jdbc -> piece(jdbc, batch, first));
            from = rows.isEmpty() ? null : rows.get(rows.size() - 1).minion();
        }
    }

    private static List<Row> piece(JdbcClient jdbc, Jid batch, String from) {
        List<Row> rows = jdbc.sql("""
                SELECT minion, step, attempt, returned, retcode, state = 'failed' AS failed FROM (
                    SELECT *, sum(octet_length(returned)) OVER (ORDER BY minion, step, attempt) - octet_length(returned) AS before
                    FROM (SELECT * FROM attempt
                        WHERE batch = ? AND minion >= ? AND digest IS NULL AND returned IS NOT NULL AND state <> 'running'
                        ORDER BY minion, step, attempt LIMIT 2000) AS next) AS sized
                WHERE before < 4000000 ORDER BY minion
                """)
                .params(batch.value(), from)
                .query((row, number) -> new Row(
                        row.getString("minion"),
                        row.getInt("step"),
                        row.getInt("attempt"),
                        ReturnDigest.of(
                                row.getString("minion"),
                                StoredJson.read(row.getString("returned"), Object.class),
                                row.getInt("retcode"),
                                row.getBoolean("failed"))))
                .list();
        var columns = new Columns<>(rows)
                .add("batch", row -> batch)
                .add("minion", Row::minion)
                .add("step", Row::step)
                .add("attempt", Row::attempt);
        DigestColumns.addTo(columns, Row::digest);
        columns.update(jdbc, """
                UPDATE attempt SET (digest, error, outline, outline_digest) = (new.digest, new.error, new.outline, new.outline_digest)
                FROM (SELECT unnest(:batch::text[]) AS batch, unnest(:minion::text[]) AS minion, unnest(:step::int[]) AS step,
                    unnest(:attempt::int[]) AS attempt, unnest(:digest::bigint[]) AS digest, unnest(:error::text[]) AS error,
                    unnest(:outline::text[]) AS outline, unnest(:outline_digest::bigint[]) AS outline_digest) AS new
                WHERE (attempt.batch, attempt.minion, attempt.step, attempt.attempt) = (new.batch, new.minion, new.step, new.attempt)
                """);
        return rows;
    }
}
