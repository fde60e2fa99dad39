package dev.saltbatch.upgrade;

import dev.saltbatch.batch.state.Command;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;

/** Readies the database at each start: migrates it, and notices if it has come from a backup. */
@Component
public class Migrations implements FlywayMigrationStrategy {
    private static final Logger log = LoggerFactory.getLogger(Migrations.class);

    private final String restored;

    Migrations(@Value("${saltbatch.restored:}") String restored) {
        this.restored = restored;
    }

    @Override
    public void migrate(Flyway configured) {
        DataSource source = configured.getConfiguration().getDataSource();
        Flyway flyway = Schema.flyway(Flyway.configure().configuration(configured.getConfiguration()), source);
        if (Schema.pendingMigrations(flyway) > 0) {
            log.info("Migrating the database to schema version {}.", Schema.VERSION);
        }
        flyway.migrate();
        // JPA starts only after the migrations.
        new Sql(source, new JdbcTransactionManager(source)).inTransaction(this::stopBatchesIfRestored);
    }

    /**
     * The table {@code home} records the cluster and the id of the table {@code batch}. Loading a dump changes one of them.
     * Putting the files back changes neither, so then the operator must give {@code saltbatch.restored} a new value.
     */
    private int stopBatchesIfRestored(JdbcClient jdbc) {
        jdbc.sql("LOCK TABLE home").update();
        String place = jdbc.sql("SELECT system_identifier || '/' || 'batch'::regclass::oid FROM pg_control_system()")
                .query(String.class)
                .single();
        boolean isRestored = jdbc.sql(
                        "SELECT EXISTS (SELECT FROM home WHERE place <> ? OR ? <> ALL (labels || ''::text))")
                .params(place, restored)
                .query(Boolean.class)
                .single();
        int stopped = isRestored ? stopUnfinished(jdbc) : 0;
        jdbc.sql("""
                INSERT INTO home (place, labels) VALUES (?, ARRAY[?]) ON CONFLICT (single)
                DO UPDATE SET place = excluded.place, labels = array_remove(home.labels, excluded.labels[1]) || excluded.labels
                """).params(place, restored).update();
        if (stopped > 0) {
            log.warn(
                    "The database was restored. Its {} unfinished batches are stopped, so that no job runs twice.",
                    stopped);
        }
        return stopped;
    }

    /** Whatever was due when a backup was made may have run since. Returns how many batches had not ended. */
    public static int stopUnfinished(JdbcClient jdbc) {
        jdbc.sql("UPDATE batch SET rollback_due = false WHERE rollback_due").update();
        jdbc.sql("""
                WITH stopped AS (
                    UPDATE rollout SET awaited = '{}', back = '{}', pause = NULL, stop_code = 'restored', stop = ?
                    WHERE finished_at IS NULL RETURNING id)
                INSERT INTO rollout_news (rollout) SELECT id FROM stopped
                """)
                .param(
                        "The database was restored, so nothing follows by itself. It may have run since the backup, so check the machines.")
                .update();
        jdbc.sql("UPDATE schedule SET lost_until = now()").update();
        return jdbc.sql(
                        "INSERT INTO command (batch, master, command) SELECT jid, master, ? FROM batch WHERE finished_at IS NULL")
                .param(StoredJson.write(new Command(Command.Kind.RESTORED, "saltbatch")))
                .update();
    }
}
