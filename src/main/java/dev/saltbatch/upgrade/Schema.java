package dev.saltbatch.upgrade;

import dev.saltbatch.setup.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The schema that this release knows: the migrations in {@code db/}, and those in Java. */
public final class Schema {
    /** That of the latest migration. The pool's connections have it from {@code application.yaml}. */
    public static final int VERSION = 17;

    private Schema() {}

    /** Connections that pass the fence, and whose statements may take as long as a migration does. */
    public static DataSource connections(DataSource source) {
        return new DelegatingDataSource(source) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                connection.setNetworkTimeout(Runnable::run, 0);
                try (Statement statement = connection.createStatement()) {
                    statement.execute("SET saltbatch.schema = " + VERSION);
                }
                return connection;
            }
        };
    }

    /** It waits without a limit while another replica migrates. */
    public static Flyway flyway(FluentConfiguration settings, DataSource source) {
        return settings.dataSource(connections(source))
                .javaMigrations(new V10__Defaults_and_digests())
                .lockRetryCount(-1)
                .load();
    }

    /** Refuses a newer schema. Flyway itself would run on, against tables that this release does not know. */
    public static int pendingMigrations(Flyway flyway) {
        var info = flyway.info();
        for (var migration : info.applied()) {
            if (!migration.getState().isResolved() && migration.getVersion() != null) {
                throw new SetupException(tooNew(info.current().getVersion())
                        + " Run that release or a later one, or restore a backup from before the upgrade.");
            }
        }
        return info.pending().length;
    }

    public static int versionOf(JdbcClient jdbc) {
        return jdbc.sql("SELECT max(version::int) FROM flyway_schema_history WHERE success")
                .query(Integer.class)
                .single();
    }

    static String tooNew(Object version) {
        return "The database has schema version " + version + ", which a newer release of Saltbatch wrote.";
    }
}
