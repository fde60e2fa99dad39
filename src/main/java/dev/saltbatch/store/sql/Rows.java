package dev.saltbatch.store.sql;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the columns that {@link Columns} writes. */
public final class Rows {
    private Rows() {}

    public static @Nullable Reason reason(ResultSet row, String code, String text) throws SQLException {
        String word = row.getString(code);
        return word == null ? null : Text.constant(Reason.Code.class, word).because(row.getString(text));
    }

    public static @Nullable Instant time(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    public static Set<MinionId> minions(ResultSet row, String column) throws SQLException {
        return Stream.of((String[]) row.getArray(column).getArray())
                .map(MinionId::new)
                .collect(Collectors.toSet());
    }
}
