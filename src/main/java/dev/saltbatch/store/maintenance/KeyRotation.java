package dev.saltbatch.store.maintenance;

import static java.util.Objects.requireNonNullElse;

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
public class KeyRotation implements Housekeeping.Chore {
    @SuppressWarnings("ArrayRecordComponent") // rows are never compared
    private record Row(Jid jid, byte[] request, byte @Nullable [] resolved, byte @Nullable [] credentials) {}

    private final Sql sql;
    private final BatchCipher cipher;
    private @Nullable String after;

    KeyRotation(Sql sql, BatchCipher cipher) {
        this.sql = sql;
        this.cipher = cipher;
    }

    @Override
    public boolean doPiece() {

        return sql.run(jdbc -> {
            after = movePiece(jdbc, cipher, requireNonNullElse(after, ""));
            return after != null;
        });
    }

    /** The fingerprints of the keys that anything is stored under. A resolved request moves with its request. */
    public static List<String> keysInUse(JdbcClient jdbc) {
        return jdbc.sql("""
        SELECT DISTINCT encode(substring(secret FOR 4), 'hex')
        FROM batch, LATERAL (VALUES (request), (credentials)) AS columns (secret) WHERE secret IS NOT NULL
                UNION SELECT encode(substring(definition FOR 4), 'hex') FROM template
                UNION SELECT encode(substring(definition FOR 4), 'hex') FROM schedule
        """).query((row, number) -> row.getString(1)).list();
    }

    /** Moves a few batches after that JID, and returns the last of them, or null if there was none. */
    public static @Nullable String movePiece(JdbcClient jdbc, BatchCipher cipher, String after) {
        if (cipher.otherFingerprints().isEmpty()) {
            return null;
        }
        if (after.isEmpty()) {
            List.of("template", "schedule").forEach(table -> moveDefinitions(jdbc, cipher, table));
        }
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
        rows.forEach(row -> reseal(jdbc, cipher, row));
        return rows.isEmpty() ? null : rows.get(rows.size() - 1).jid().value();
    }

    /** Credentials that were replaced or removed meanwhile stay as they are now. */
    private static void reseal(JdbcClient jdbc, BatchCipher cipher, Row row) {
        byte[] credentials = row.credentials();
        jdbc.sql("""
                UPDATE batch SET request = :request, resolved_request = coalesce(:resolved, resolved_request),
                                 credentials = CASE WHEN credentials = :before THEN :after ELSE credentials END
                WHERE jid = :jid
                """)
                .param("jid", row.jid().value())
                .param("request", cipher.reseal(row.jid().value(), row.request()))
                .param(
                        "resolved",
                        row.resolved() == null ? null : cipher.reseal(row.jid().value(), row.resolved()),
                        Types.BINARY)
                .param("before", credentials, Types.BINARY)
                .param(
                        "after",
                        credentials == null ? null : cipher.reseal(row.jid().value(), credentials),
                        Types.BINARY)
                .update();
    }

    /** One that was replaced meanwhile stays as it is now. */
    private static void moveDefinitions(JdbcClient jdbc, BatchCipher cipher, String table) {
        jdbc.sql("SELECT name, definition FROM %s WHERE encode(substring(definition FOR 4), 'hex') IN (:others)"
                        .formatted(table))
                .param("others", cipher.otherFingerprints())
                .query((row, number) -> Map.entry(row.getString(1), row.getBytes(2)))
                .list()
                .forEach(row -> jdbc.sql(
                                "UPDATE %s SET definition = ? WHERE name = ? AND definition = ?".formatted(table))
                        .params(cipher.reseal(table + " " + row.getKey(), row.getValue()), row.getKey(), row.getValue())
                        .update());
    }
}
