package dev.saltbatch.store.maintenance;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.sql.Sql;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Moves stored secrets from the other encryption keys to the current one, so that those keys can be dropped. */
@Component
class KeyRotation implements Housekeeping.Chore {
    @SuppressWarnings("ArrayRecordComponent") // rows are never compared
    private record Row(Jid jid, byte[] request, byte @Nullable [] resolved, byte @Nullable [] credentials) {}

    private final Sql sql;
    private final BatchCipher cipher;
    private String after = "";

    KeyRotation(Sql sql, BatchCipher cipher) {
        this.sql = sql;
        this.cipher = cipher;
    }

    @Override
    public boolean doPiece() {
        if (cipher.otherFingerprints().isEmpty()) {
            return false;
        }
        return sql.run(jdbc -> {
            List<Row> rows = jdbc.sql("""
                    SELECT jid, request, resolved_request, credentials FROM batch
                    WHERE jid > :after AND (encode(substring(request FOR 4), 'hex') IN (:others)
                                            OR encode(substring(resolved_request FOR 4), 'hex') IN (:others)
                        OR encode(substring(credentials FOR 4), 'hex') IN (:others))
                    ORDER BY jid LIMIT 5
                    """)
                    .params(Map.of("after", after, "others", cipher.otherFingerprints()))
                    .query((row, number) ->
                            new Row(new Jid(row.getString(1)), row.getBytes(2), row.getBytes(3), row.getBytes(4)))
                    .list();
            after = rows.isEmpty() ? "" : rows.get(rows.size() - 1).jid().value();
            rows.forEach(row -> reseal(jdbc, row));
            return !rows.isEmpty();
        });
    }

    /** Credentials that were replaced or removed meanwhile stay as they are now. */
    private void reseal(JdbcClient jdbc, Row row) {
        byte[] credentials = row.credentials();
        jdbc.sql("""
                UPDATE batch SET request = :request, resolved_request = coalesce(:resolved, resolved_request),
                                 credentials = CASE WHEN credentials = :before THEN :after ELSE credentials END
                WHERE jid = :jid
                """)
                .param("jid", row.jid().value())
                .param("request", cipher.reseal(row.jid(), row.request()))
                .param(
                        "resolved",
                        row.resolved() == null ? null : cipher.reseal(row.jid(), row.resolved()),
                        Types.BINARY)
                .param("before", credentials, Types.BINARY)
                .param("after", credentials == null ? null : cipher.reseal(row.jid(), credentials), Types.BINARY)
                .update();
    }
}
