package dev.saltbatch.backup;

import dev.saltbatch.setup.SetupException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first entry of a backup, which is a ZIP file. Each table follows as an entry of its name, in PostgreSQL's COPY format.
 *
 * @param schema the version of the latest migration
 * @param tables each table's columns
 * @param key the generated encryption key, which only the backups of earlier releases hold
 */
record Manifest(
        int schema,
        Instant madeAt,
        Map<String, List<String>> tables,
        @Nullable String key) {
    static final String ENTRY = "saltbatch-backup.json";

    /** In the order that their foreign keys need. Leases, replicas and webhooks' turns belong to the running service, and are left out. */
    static final List<String> TABLES = List.of(
            "rollout",
            "rollout_news",
            "rollout_history",
            "phased_rollout",
            "rollout_phase",
            "batch",
            "minion",
            "attempt",
            "return_sample",
            "history",
            "command",
            "outbox",
            "event",
            "webhook",
            "ended_session",
            "calendar",
            "master_freeze",
            "freeze_history",
            "template",
            "schedule",
            "firing",
            "pool",
            "pool_check",
            "pool_member",
            "pool_history");

    /** The table with its columns, as COPY takes them. */
    String columnsOf(String table) {
        List<String> columns = tables.get(table);
        if (columns == null || !columns.stream().allMatch(column -> column.matches("[a-z_]+"))) {
            throw new SetupException("The backup's list of tables is damaged.");
        }
        return table + " (" + String.join(", ", columns) + ")";
    }

    @Override
    public String toString() {
        return "a backup of " + madeAt;
    }
}
