package dev.saltbatch.store.sql;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Turns rows into one named array for each column, as {@code unnest} takes them: one statement, however many rows. */
public final class Columns<R> {
    private final List<R> rows;
    private final Map<String, Object> arrays = new HashMap<>();

    public Columns(List<R> rows) {
        this.rows = rows;
    }

    /** Every column travels as text, and the statement casts it. */
    public Columns<R> add(String name, Function<R, @Nullable Object> column) {
        @Nullable String[] values = new String[rows.size()];
        Object previous = null; // neighbours often share a value, and a time is slow to write out
        for (int i = 0; i < values.length; i++) {
            Object value = column.apply(rows.get(i));
            values[i] = value == null ? null : value.equals(previous) ? values[i - 1] : textOf(value);
            previous = value;
        }
        arrays.put(name, values);
        return this;
    }

    private static String textOf(Object value) {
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

    public void update(JdbcClient jdbc, String statement) {
        if (!rows.isEmpty()) {
            jdbc.sql(statement).params(arrays).update();
        }
    }

    public Map<String, Object> byName() {
        return arrays;
    }
}
