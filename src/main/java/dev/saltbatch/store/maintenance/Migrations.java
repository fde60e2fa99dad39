package dev.saltbatch.store.maintenance;

import dev.saltbatch.batch.state.Command;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import java.util.Map;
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

    public Migrations(@Value("${saltbatch.restored:}") String restored) {
        this.restored = restored;
    }

    @Override
    public void migrate(Flyway flyway) {
        pendingMigrations(flyway);
        flyway.migrate();
        DataSource source = flyway.getConfiguration().getDataSource();
        // JPA starts only after the migrations.
        new Sql(source, new JdbcTransactionManager(source)).inTransaction(this::stopBatchesIfRestored);
    }

    /** Flyway itself would run on, against tables that this release does not know. */
    public static int pendingMigrations(Flyway flyway) {
        var info = flyway.info();
        for (var migration : info.applied()) {
            if (!migration.getState().isResolved() && migration.getVersion() != null) {
                throw new SetupException(
                        "The database has schema version " + info.current().getVersion()
                                + ", which a newer release of Saltbatch wrote. Run that release or a later one, or restore a"
                                + " backup from before the upgrade.");
            }
        }
        return info.pending().length;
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
        jdbc.sql(
                        "UPDATE batch SET rollback_due = false FROM home WHERE rollback_due AND (place <> :place OR :label <> ALL (labels || ''::text))")
                .params(Map.of("place", place, "label", restored))
                .update();
        jdbc.sql(
                        "UPDATE schedule SET lost_until = now() FROM home WHERE place <> :place OR :label <> ALL (labels || ''::text)")
                .params(Map.of("place", place, "label", restored))
                .update();
        int stopped = jdbc.sql("""
                INSERT INTO command (batch, master, command)
                SELECT jid, master, :command FROM batch, home
                WHERE finished_at IS NULL AND (place <> :place OR :label <> ALL (labels || ''::text))
                """)
                .param("command", StoredJson.write(new Command(Command.Kind.RESTORED, "saltbatch")))
                .params(Map.of("place", place, "label", restored))
                .update();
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
}
