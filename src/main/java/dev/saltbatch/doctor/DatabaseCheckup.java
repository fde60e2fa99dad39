package dev.saltbatch.doctor;

import dev.saltbatch.setup.Findings;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseSettings;
import dev.saltbatch.store.DiskRoom;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.embedded.EmbeddedWatchdog;
import dev.saltbatch.store.maintenance.KeyRotation;
import dev.saltbatch.store.returns.OldReturns;
import dev.saltbatch.upgrade.Schema;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The database's part of {@code saltbatch doctor}. It changes nothing, and starts no embedded PostgreSQL. */
record DatabaseCheckup(DatabaseSettings settings, Findings report) {

    void run() {
        try {
            Optional<DataSource> source = settings.running();
            String full = settings.isEmbedded() ? EmbeddedWatchdog.fullDisk(settings.folder()) : null;
            if (full != null) {
                report.fault("disk", full);
            }
            if (source.isEmpty()) {
                report.ok("connection", "Embedded, and not running; the service starts it.");
                if (full == null && settings.exists()) {
                    DiskRoom.ofStopped(settings).tell(report);
                }
            } else if (connects(source.get())) {
                examine(source.get());
            }
        } catch (SetupException e) {
            report.fault("set-up", e.getMessage());
        } catch (IOException | DataAccessException | FlywayException e) {
            report.fault("set-up", NestedExceptionUtils.getMostSpecificCause(e).getMessage());
        }
    }

    private boolean connects(DataSource source) {
        try (Connection connection = source.getConnection()) {
            report.ok("connection", "PostgreSQL " + connection.getMetaData().getDatabaseProductVersion() + ".");
            return true;
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            String why = state.startsWith("28")
                    ? "PostgreSQL refuses the login. Check spring.datasource.username and .password, and pg_hba.conf."
                    : state.equals("3D000")
                            ? "The database in spring.datasource.url does not exist. Make it with CREATE DATABASE."
                            : "No connection (SQL state " + state + "). Check that PostgreSQL runs, and that"
                                    + " spring.datasource.url reads jdbc:postgresql://HOST:5432/DATABASE.";
            report.fault("connection", why);
            return false;
        }
    }

    private void examine(DataSource source) {
        JdbcClient jdbc = JdbcClient.create(source);
        Predicate<String> holds = condition ->
                jdbc.sql("SELECT " + condition).query(Boolean.class).single();
        if (holds.test("pg_is_in_recovery()")) {
            report.fault("durability", "It is a standby. Point spring.datasource.url at the primary.");
        } else if (holds.test("'off' IN (current_setting('fsync'), current_setting('synchronous_commit'))")) {
            report.fault(
                    "durability",
                    "A crash can lose commits, and jobs would then run twice. In postgresql.conf, set fsync = on and"
                            + " synchronous_commit = on.");
        } else {
            report.ok("durability", "Commits are flushed to disk.");
        }
        int pending = Schema.pendingMigrations(Schema.flyway(Flyway.configure(), source));
        if (pending > 0 && !holds.test("coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)")) {
            report.fault(
                    "schema", "The user may not create tables. Run: ALTER DATABASE ... OWNER TO the service's user.");
        } else {
            report.ok("schema", pending == 0 ? "Up to date." : "The service migrates it at its next start.");
        }
        BatchCipher cipher = settings.cipher(List.of());
        if (holds.test("to_regclass('batch') IS NOT NULL")) {
            examineKeys(jdbc, cipher);
            examineReturns(jdbc);
            DiskRoom.read(jdbc, settings).tell(report);
        }
    }

    private void examineReturns(JdbcClient jdbc) {
        long clear = OldReturns.count(jdbc);
        if (clear > 0) {
            report.warning(
                    "returns",
                    clear
                            + " returns from an earlier release are not encrypted yet. The service does that in the background.");
        }
    }

    private void examineKeys(JdbcClient jdbc, BatchCipher cipher) {
        List<String> inUse = new ArrayList<>(KeyRotation.keysInUse(jdbc));
        inUse.remove(cipher.fingerprint());
        if (!cipher.otherFingerprints().containsAll(inUse)) {
            report.fault(
                    "encryption",
                    "Some batches are stored under a key that is not set. Add it to saltbatch.other-encryption-keys.");
        } else if (inUse.isEmpty()) {
            report.ok("encryption", "Everything is stored under saltbatch.encryption-key.");
        } else {
            report.warning(
                    "encryption",
                    "Some batches are still under an earlier key. Keep saltbatch.other-encryption-keys until the"
                            + " service has moved them.");
        }
    }
}
