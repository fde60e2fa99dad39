package dev.saltbatch.store;

import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Turns rows into one array for each column, as {@code unnest} takes them: one statement, however many rows. */
final class Columns<R> {
    private final List<R> rows;
    private final List<Object> arrays = new ArrayList<>();

    Columns(List<R> rows) {
        this.rows = rows;
    }

    /** Every column travels as text, and the statement casts it. */
    Columns<R> add(Function<R, @Nullable Object> column) {
        @Nullable String[] values = new String[rows.size()];
        Object previous = null; // neighbours often share a value, and a time is slow to write out
        for (int i = 0; i < values.length; i++) {
            Object value = column.apply(rows.get(i));
            values[i] = value == null ? null : value.equals(previous) ? values[i - 1] : textOf(value);
            previous = value;
        }
        arrays.add(values);
        return this;
    }

    private static String textOf(Object value) {
        return value instanceof Enum<?> word ? Text.word(word) : value.toString();
    }

    /** A column of a part that some rows lack. */
    <P> Columns<R> add(Function<R, @Nullable P> part, Function<P, @Nullable Object> column) {
        return add(row -> {
            P present = part.apply(row);
            return present == null ? null : column.apply(present);
        });
    }

    /** Adds {@code reason_code} and {@code reason}. */
    Columns<R> addReason(Function<R, @Nullable Reason> reason) {
        return add(reason, Reason::code).add(reason, Reason::text);
    }

    void update(JdbcClient jdbc, String statement) {
        if (!rows.isEmpty()) {
            jdbc.sql(statement).params(arrays).update();
        }
    }

    List<Object> parameters() {
        return arrays;
    }
}
