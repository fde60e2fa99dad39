package dev.saltbatch.store.returns;

import dev.saltbatch.store.maintenance.Housekeeping;
import dev.saltbatch.store.sql.Columns;
import dev.saltbatch.store.sql.Sql;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Encrypts the returns that earlier releases stored, a few at a time. The rows themselves say what is left, so it goes on after
 * a restart, and on any replica. A batch whose key is missing is left for a later round.
 */
@Component
public class OldReturns implements Housekeeping.Chore {
    private static final int ROWS = 500;
    private static final int BYTES = 8 << 20;

    record Row(
            String batch,
            String minion,
            int step,
            int attempt,
            String returned,
            @Nullable String error,
            @Nullable String outline,
            @Nullable Long digest) {}

    private final Sql sql;
    private final StoredReturns returns;

    /** Where this round's next piece begins. */
    private String batch = "";

    private String minion = "";

    OldReturns(Sql sql, StoredReturns returns) {
        this.sql = sql;
        this.returns = returns;
    }

    /** It also works on a schema that is not migrated yet. */
    public static long count(JdbcClient jdbc) {
        return jdbc.sql("SELECT count(*) FROM attempt WHERE returned IS NOT NULL")
                .query(Long.class)
                .single();
    }

    @Override
    public boolean doPiece() {
        List<Row> rows = next();
        if (rows.isEmpty()) {
            batch = "";
            minion = "";
            return false;
        }
        Row last = rows.get(rows.size() - 1);
        Optional<ReturnSealer> sealer = returns.sealer(last.batch());
        boolean progressed = sealer.isPresent() && seal(sealer.get(), rows) > 0;
        batch = progressed ? last.batch() : last.batch() + " "; // that sorts between it and the next JID
        minion = progressed ? last.minion() : "";
        return true;
    }

    /** All are of one batch. PostgreSQL knows a value's length without reading it. */
    private List<Row> next() {
        return sql.run(jdbc -> jdbc.sql("""
                SELECT batch, minion, step, attempt, returned, error, outline, digest
                FROM (SELECT *, first_value(batch) OVER earlier AS first, sum(octet_length(returned)) OVER earlier - octet_length(returned) AS bytes_before
                      FROM (SELECT * FROM attempt WHERE returned IS NOT NULL AND (batch, minion) >= (?, ?) ORDER BY batch, minion LIMIT ?) AS some_rows
                      WINDOW earlier AS (ORDER BY batch, minion, step, attempt)) AS counted
                WHERE batch = first AND bytes_before < ?
                ORDER BY minion
                """)
                .params(batch, minion, ROWS, BYTES)
                .query(Row.class)
                .list());
    }

    /** A row that the owner or another replica has written meanwhile stays as it is now. */
    private int seal(ReturnSealer sealer, List<Row> rows) {
        var sealed = new IdentityHashMap<Row, ReturnSealer.Sealed>();
        rows.forEach(row -> sealed.put(
                row,
                sealer.seal(
                        new AttemptId(row.minion(), row.step(), row.attempt()),
                        row.returned(),
                        Outline.ofClear(row.error(), row.outline()),
                        row.digest())));
        var columns = new Columns<>(rows)
                .add("batch", Row::batch)
                .add("minion", Row::minion)
                .add("step::int", Row::step)
                .add("attempt::int", Row::attempt);
        ReturnSealer.Sealed.addTo(columns, sealed::get);
        return sql.run(jdbc -> columns.statement(jdbc, """
                UPDATE attempt
                SET (sealed_return, return_bytes, sealed_outline, digest, outline_digest, returned, error, outline)
                  = (new.sealed_return, new.return_bytes, new.sealed_outline, new.digest, new.outline_digest, NULL, NULL, NULL)
                FROM (:rows) AS new
                WHERE (attempt.batch, attempt.minion, attempt.step, attempt.attempt) = (new.batch, new.minion, new.step, new.attempt)
                  AND attempt.returned IS NOT NULL
                """).update());
    }
}
