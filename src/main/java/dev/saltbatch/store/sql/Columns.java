package dev.saltbatch.store.sql;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.store.format.StoredJson;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Turns rows into one named array for each column, as {@code unnest} takes them: one statement, however many rows. In the
 * statement, {@code :columns} stands for their names, and {@code :rows} for {@code SELECT unnest(:name::type[]) AS name, ...}.
 */
public final class Columns<R> {
    /** Times travel as microseconds, which PostgreSQL reads several times as fast as dates. */
    private static final String TIMES = "timestamptz 'epoch' + unnest(:%s::bigint[]) * interval '1 microsecond'";

    private final List<R> rows;
    private final Map<String, Object> arrays = new LinkedHashMap<>();
    private final StringJoiner select = new StringJoiner(", ", "SELECT ", "");

    public Columns(List<R> rows) {
        this.rows = rows;
    }

    /** Every column travels as text, and is cast to the type behind its name, as in {@code "step::int"}. A {@code timestamptz} takes an {@link Instant}. */
    public Columns<R> add(String name, Function<R, @Nullable Object> column) {
        return add(name, textsOf(column, Columns::textOf));
    }

    public Columns<R> addJson(String name, Function<R, @Nullable Object> column) {
        return add(name, textsOf(column, StoredJson::write));
    }

    private @Nullable String[] textsOf(Function<R, @Nullable Object> column, Function<Object, String> write) {
        @Nullable String[] values = new String[rows.size()];
        Object previous = null; // neighbours often share a value, and JSON is slow to write out
        for (int i = 0; i < values.length; i++) {
            Object value = column.apply(rows.get(i));
            values[i] = value == null ? null : value.equals(previous) ? values[i - 1] : write.apply(value);
            previous = value;
        }
        return values;
    }

    private Columns<R> add(String name, @Nullable String[] values) {
        String[] typed = (name + "::text").split("::", -1);
        arrays.put(typed[0], values);
        String array = typed[1].equals("timestamptz") ? TIMES : "unnest(:%s::" + typed[1] + "[])";
        select.add(array.replace("%s", typed[0]) + " AS " + typed[0]);
        return this;
    }

    private static String textOf(Object value) {
        if (value instanceof Instant time) {
            return Long.toString(time.getEpochSecond() * 1_000_000 + (time.getNano() + 500) / 1000);
        }
        return value instanceof Enum<?> word ? Text.word(word) : value.toString();
    }

    /** A column of a part that some rows lack. */
    public <P> Columns<R> add(String name, Function<R, @Nullable P> part, Function<P, @Nullable Object> column) {
        return add(name, row -> {
            P present = part.apply(row);
            return present == null ? null : column.apply(present);
        });
    }

    /** Adds {@code reason_code} and {@code reason}. */
    public Columns<R> addReason(Function<R, @Nullable Reason> reason) {
        return add("reason_code", reason, Reason::code).add("reason", reason, Reason::text);
    }

    public JdbcClient.StatementSpec statement(JdbcClient jdbc, String sql) {
        return jdbc.sql(sql.replace(":columns", String.join(", ", arrays.keySet()))
                        .replace(":rows", select.toString()))
                .params(arrays);
    }

    /** The write, to be run later. Without rows it sends nothing. */
    public Consumer<JdbcClient> update(String sql) {
        return rows.isEmpty() ? jdbc -> {} : jdbc -> statement(jdbc, sql).update();
    }
}
