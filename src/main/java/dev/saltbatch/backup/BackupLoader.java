package dev.saltbatch.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.state.Command;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseSettings;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.maintenance.KeyRotation;
import dev.saltbatch.store.maintenance.Migrations;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.postgresql.PGConnection;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.core.JacksonException;

/** Loads a backup in one transaction, and stops its unfinished batches: their minions may have run since it was made. */
final class BackupLoader {
    private final DatabaseSettings database;
    private final DataSource source;

    BackupLoader(DatabaseSettings database, DataSource source) {
        this.database = database;
        this.source = source;
    }

    String load(Path file, boolean replace) throws IOException, SQLException {
        try (var zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)));
                Connection connection = source.getConnection()) {
            expect(zip, Manifest.ENTRY, file);
            Manifest manifest = StoredJson.read(new String(zip.readAllBytes(), UTF_8), Manifest.class);
            connection.setAutoCommit(false);
            JdbcClient jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
            migrate(manifest);
            makeRoom(jdbc, replace);
            for (String table : Manifest.TABLES.stream()
                    .filter(manifest.tables()::containsKey)
                    .toList()) { // an older backup lacks the newer tables
                expect(zip, table, file);
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("COPY " + manifest.columnsOf(table) + " FROM STDIN", zip);
            }
            moveToThisKey(jdbc, manifest);
            int stopped = stopUnfinished(jdbc);
            long batches = jdbc.sql("SELECT count(*) FROM batch WHERE NOT expired")
                    .query(Long.class)
                    .single();
            connection.commit();
            return "Restored " + batches + " batches as of " + manifest.madeAt().truncatedTo(ChronoUnit.SECONDS) + "."
                    + (stopped == 0
                            ? ""
                            : " " + stopped
                                    + " had not ended. They are stopped when the service starts, so that no job runs twice.");
        } catch (ZipException | EOFException | JacksonException damaged) {
            throw notWhole(file);
        }
    }

    private static void expect(ZipInputStream zip, String name, Path file) throws IOException {
        ZipEntry entry = zip.getNextEntry();
        if (entry == null || !entry.getName().equals(name)) {
            throw notWhole(file);
        }
    }

    private static SetupException notWhole(Path file) {
        return new SetupException(file + " is not a whole backup from saltbatch backup. Nothing was restored.");
    }

    /** An older backup fits the newest tables, because a migration only adds columns that may be null. */
    private void migrate(Manifest manifest) {
        Flyway flyway = Flyway.configure().dataSource(source).load();
        Migrations.pendingMigrations(flyway);
        if (Stream.of(flyway.info().all())
                .noneMatch(known -> Integer.toString(manifest.schema()).equals(String.valueOf(known.getVersion())))) {
            throw new SetupException(
                    "A newer release of Saltbatch wrote this backup. Restore it with that release or a later one.");
        }
        flyway.migrate();
    }

    private static void makeRoom(JdbcClient jdbc, boolean replace) {
        jdbc.sql("LOCK TABLE replica").update();
        if (jdbc.sql("SELECT EXISTS (SELECT FROM replica WHERE expires_at > now())")
                .query(Boolean.class)
                .single()) {
            throw new SetupException(
                    "A service is running on this database. Stop every replica, wait 10 seconds, and try again.");
        }
        long present = jdbc.sql("SELECT count(*) FROM batch").query(Long.class).single();
        if (present > 0 && !replace) {
            throw new SetupException("The database holds " + present
                    + " batches. To delete them and restore the backup in their place, add --replace.");
        }
        jdbc.sql("TRUNCATE home, stream_cursor, " + String.join(", ", Manifest.TABLES))
                .update();
    }

    private void moveToThisKey(JdbcClient jdbc, Manifest manifest) {
        BatchCipher cipher = database.cipher(Stream.ofNullable(manifest.key()).toList());
        for (String after = ""; after != null; ) {
            after = KeyRotation.movePiece(jdbc, cipher, after);
        }
        if (!Set.of(cipher.fingerprint()).containsAll(KeyRotation.keysInUse(jdbc))) {
            throw new SetupException(
                    "The backup was made under an encryption key that is not set here. Give that key in saltbatch.other-encryption-keys. Nothing was restored.");
        }
    }

    /** Ids go on far above the backup's, so that a reader's Last-Event-ID from after the backup hides no new event. */
    private static int stopUnfinished(JdbcClient jdbc) {
        jdbc.sql("UPDATE batch SET rollback_due = false WHERE rollback_due").update();
        jdbc.sql("UPDATE schedule SET lost_until = now()").update();
        for (String table : List.of("command", "outbox", "event")) {
            jdbc.sql("SELECT setval(pg_get_serial_sequence(?, 'id'), coalesce(max(id), 0) + 1000000000) FROM " + table)
                    .param(table)
                    .query(Long.class)
                    .single();
        }
        return jdbc.sql(
                        "INSERT INTO command (batch, master, command) SELECT jid, master, ? FROM batch WHERE finished_at IS NULL")
                .param(StoredJson.write(new Command(Command.Kind.RESTORED, "saltbatch")))
                .update();
    }
}
