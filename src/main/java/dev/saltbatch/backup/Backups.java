package dev.saltbatch.backup;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.ServiceSettings;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseSettings;
import dev.saltbatch.store.embedded.EmbeddedDatabase;
import dev.saltbatch.upgrade.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;

/** Finds the database that the settings name, and backs it up or restores it. */
public final class Backups {
    public enum Action {
        BACK_UP,
        RESTORE,
        REPLACE
    }

    private Backups() {}

    /** A backup is also read with {@code furtherKeys}. */
    public static String run(Action action, Path file, List<String> furtherKeys, List<String> settings) {
        try (var context = ServiceSettings.load(settings)) {
            var database = new DatabaseSettings(context.getEnvironment(), context.getBean(DataFolder.class));
            boolean backUp = action == Action.BACK_UP;
            if (backUp && !database.exists()) {
                throw new SetupException("There is no database in "
                        + database.folder().resolve("postgres").getParent()
                        + ". Run this in the service's working folder, with its settings.");
            }
            Optional<DataSource> running = database.running();
            if (running.isPresent() && (backUp || !database.isEmbedded())) {
                return run(action, file, furtherKeys, database, running.get());
            }
            try (EmbeddedDatabase embedded = database.startEmbedded()) {
                String stopped = "PostgreSQL at " + embedded.getJdbcUrl() + " has stopped.";
                return run(
                        action,
                        file,
                        furtherKeys,
                        database,
                        database.running().orElseThrow(() -> new IOException(stopped)));
            }
        } catch (IOException | SQLException | DataAccessException | FlywayException | StoreUnavailable e) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            throw new SetupException("It failed, and nothing was changed. "
                    + cause.getClass().getSimpleName() + ": " + cause.getMessage());
        }
    }

    private static String run(
            Action action, Path file, List<String> furtherKeys, DatabaseSettings database, DataSource source)
            throws IOException, SQLException {
        return action == Action.BACK_UP
                ? BackupWriter.write(source, database, file)
                : new BackupLoader(database, furtherKeys, Schema.connections(source))
                        .load(file, action == Action.REPLACE);
    }
}
