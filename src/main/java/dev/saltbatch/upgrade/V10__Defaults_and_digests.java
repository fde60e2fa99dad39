package dev.saltbatch.upgrade;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.format.StoredJson;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Fills in what earlier releases left out of the JSON that is not encrypted, and the digests of their returns. The fence
 * keeps every other writer out, so it commits in pieces, and a start that was cut short is not in vain.
 */
final class V10__Defaults_and_digests extends BaseJavaMigration {
    private static final int PIECE = 500;
    private static final Logger log = LoggerFactory.getLogger(V10__Defaults_and_digests.class);

    @Override
    public void migrate(Context context) throws SQLException {
        fillIn(context, "batch", "step_titles", Defaults::ofSteps);
        fillIn(context, "batch", "checkpoint", Defaults::ofCheckpoint);
        fillIn(context, "minion", "course", Defaults::ofCourse);
        rewrite(
                context,
                "SELECT ctid, batch, minion, returned, retcode, state FROM attempt WHERE digest IS NULL AND returned IS NOT NULL",
                "UPDATE attempt SET digest = ?, error = ?, outline = ?, outline_digest = ? WHERE ctid = ?::tid",
                (row, number) -> {
                    var digest = ReturnDigest.of(
                            row.getString("minion"),
                            StoredJson.read(row.getString("returned"), Object.class),
                            row.getInt("retcode"),
                            row.getString("state").equals("failed"));
                    return new @Nullable Object[] {
                        digest.digest(),
                        digest.cause() == null ? null : Text.clip(digest.cause(), 300),
                        digest.outline().isEmpty() ? null : StoredJson.write(digest.outline()),
                        ReturnDigest.ofOutline(digest.outline()),
                        row.getString("ctid")
                    };
                });
    }

    private static void fillIn(Context context, String table, String column, Consumer<JsonNode> defaults)
            throws SQLException {
        rewrite(
                context,
                "SELECT ctid, %3$s AS batch, %2$s FROM %1$s WHERE %2$s IS NOT NULL"
                        .formatted(table, column, table.equals("batch") ? "jid" : "batch"),
                "UPDATE %1$s SET %2$s = ? WHERE ctid = ?::tid AND %2$s <> ?".formatted(table, column),
                (row, number) -> {
                    JsonNode json = StoredJson.read(row.getString(column), JsonNode.class);
                    defaults.accept(json);
                    String filled = StoredJson.write(json);
                    return new Object[] {filled, row.getString("ctid"), filled};
                });
    }

    /** Reads a few rows at a time, since a return can be large, and writes on a connection of its own. */
    private static void rewrite(Context context, String select, String update, RowMapper<@Nullable Object[]> change)
            throws SQLException {
        var reader = new JdbcTemplate(new SingleConnectionDataSource(context.getConnection(), true));
        reader.setFetchSize(20);
        try (Connection own = context.getConfiguration().getDataSource().getConnection()) {
            own.setSchema(context.getConnection().getSchema());
            var writer = new JdbcTemplate(new SingleConnectionDataSource(own, true));
            List<@Nullable Object[]> piece = new ArrayList<>();
            reader.query(select, row -> {
                try {
                    piece.add(change.mapRow(row, 0));
                } catch (JacksonException damaged) {
                    log.warn("A row of batch {} cannot be read, and stays as it is.", row.getString("batch"));
                }
                if (piece.size() == PIECE) {
                    writer.batchUpdate(update, piece);
                    piece.clear();
                }
            });
            writer.batchUpdate(update, piece);
        }
    }
}
