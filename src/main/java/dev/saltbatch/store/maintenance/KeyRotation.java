package dev.saltbatch.store.maintenance;

import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Moves stored secrets from the other encryption keys to the current one, so that those keys can be dropped. */
@Component
public class KeyRotation implements Housekeeping.Chore {
    private record Column(String table, String name) {
        /** The SQL for what a value is sealed for. */
        String owner() {
            return switch (table) {
                case "batch" -> "jid";
                case "phased_rollout" -> "id";
                default -> "'" + table + " ' || name";
            };
        }

        String fingerprint() {
            return "encode(substring(" + name + " FOR 4), 'hex')";
        }
    }

    private final Sql sql;
    private final BatchCipher cipher;

    /** The columns that this round has yet to finish, and the owner at which the next piece of the first begins. */
    private final Deque<Column> left = new ArrayDeque<>();

    private String from = "";

    public KeyRotation(Sql sql, BatchCipher cipher) {
        this.sql = sql;
        this.cipher = cipher;
    }

    /** The fingerprints of the keys that anything is stored under. */
    public static List<String> keysInUse(JdbcClient jdbc) {
        return columns(jdbc).stream()
                .flatMap(column -> jdbc
                        .sql("SELECT DISTINCT %s FROM %s WHERE %s IS NOT NULL"
                                .formatted(column.fingerprint(), column.table(), column.name()))
                        .query((row, number) -> row.getString(1))
                        .list()
                        .stream())
                .distinct()
                .toList();
    }

    /** The database is asked, because {@code doctor} also looks at a schema that is not migrated yet. */
    private static List<Column> columns(JdbcClient jdbc) {
        return jdbc.sql("""
                SELECT attrelid::regclass, attname FROM pg_attribute
                WHERE attrelid IN (to_regclass('batch'), to_regclass('template'), to_regclass('schedule'), to_regclass('pool'),
                                   to_regclass('phased_rollout'))
                    AND atttypid = 'bytea'::regtype ORDER BY attrelid DESC, attnum DESC
                """)
                .query((row, number) -> new Column(row.getString(1), row.getString(2)))
                .list();
    }

    @Override
    public boolean doPiece() {
        if (cipher.otherFingerprints().isEmpty()) {
            return false;
        }
        if (left.isEmpty()) {
            left.addAll(sql.run(KeyRotation::columns));
        }
        if (sql.run(jdbc -> move(jdbc, left.element())) == 0) {
            left.remove();
            from = "";
        }
        return !left.isEmpty();
    }

    /** Moves a few values, and returns how many. One that was replaced or removed meanwhile stays as it is now. */
    private int move(JdbcClient jdbc, Column column) {
        List<Map.Entry<String, byte[]>> values = jdbc.sql(
                        "SELECT %1$s, %2$s FROM %3$s WHERE %1$s >= :from AND %4$s IN (:others) ORDER BY 1 LIMIT 5"
                                .formatted(column.owner(), column.name(), column.table(), column.fingerprint()))
                .params(Map.of("from", from, "others", cipher.otherFingerprints()))
                .query((row, number) -> Map.entry(row.getString(1), row.getBytes(2)))
                .list();
        for (Map.Entry<String, byte[]> value : values) {
            String owner = value.getKey();
            jdbc.sql("UPDATE %3$s SET %2$s = ? WHERE %1$s = ? AND %2$s = ?"
                            .formatted(column.owner(), column.name(), column.table()))
                    .params(cipher.seal(owner, cipher.open(owner, value.getValue())), owner, value.getValue())
                    .update();
            from = owner;
        }
        return values.size();
    }
}
