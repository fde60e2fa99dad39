package dev.saltbatch.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseSettings;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.maintenance.KeyRotation;
import dev.saltbatch.store.returns.OldReturns;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.upgrade.Migrations;
import dev.saltbatch.upgrade.Schema;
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
import org.springframework.jdbc.support.JdbcTransactionManager;
import tools.jackson.core.JacksonException;

/** Loads a backup in one transaction, and stops its unfinished batches: their minions may have run since it was made. */
final class BackupLoader {
    private final DatabaseSettings database;
    private final List<String> furtherKeys;
    private final DataSource source;

    /** The schema in which an older backup is migrated. Its name is the same each time, so what a killed restore has left is found. */
    private final String staging;

    BackupLoader(DatabaseSettings database, List<String> furtherKeys, DataSource source) {
        this.furtherKeys = furtherKeys;
        this.database = database;
        this.source = source;
        this.staging = JdbcClient.create(source)
                .sql("SELECT 'saltbatch_restore_' || md5(current_setting('search_path'))")
                .query(String.class)
                .single();
    }

    String load(Path file, boolean replace) throws IOException, SQLException {
        try (var zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)));
                Connection connection = source.getConnection()) {
            expect(zip, Manifest.ENTRY, file);
            Manifest manifest = StoredJson.read(new String(zip.readAllBytes(), UTF_8), Manifest.class);
            var session = new SingleConnectionDataSource(connection, true);
            JdbcClient jdbc = JdbcClient.create(session);
            migrate(jdbc, manifest, replace);
            connection.setAutoCommit(false);
            jdbc.sql("LOCK TABLE replica").update();
            requireRoom(jdbc, replace);
            jdbc.sql("TRUNCATE home, stream_cursor, " + String.join(", ", Manifest.TABLES))
                    .update();
            if (manifest.schema() == Schema.VERSION) {
                copy(zip, manifest, connection, file);
            } else {
                copyOlder(zip, manifest, jdbc, file);
            }
            moveToThisKey(session, manifest);
            skipIds(jdbc);
            int stopped = Migrations.stopUnfinished(jdbc);
            long batches = BackupWriter.batches(jdbc);
            long clear = OldReturns.count(jdbc);
            connection.commit();
            String restored = "Restored " + batches + " batches as of "
                    + manifest.madeAt().truncatedTo(ChronoUnit.SECONDS);
            String unfinished = " had not ended. They are stopped when the service starts, so that no job runs twice.";
            return restored + "." + (stopped == 0 ? "" : " " + stopped + unfinished)
                    + (clear == 0
                            ? ""
                            : "\n" + clear
                                    + " returns are not encrypted yet. The service does that in the background; the guide on upgrades says how to be rid of their traces.");
        } catch (ZipException | EOFException | JacksonException damaged) {
            throw notWhole(file);
        } finally {
            dropStaging();
        }
    }

    private void dropStaging() {
        JdbcClient.create(source)
                .sql("DROP SCHEMA IF EXISTS " + staging + " CASCADE")
                .update();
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

    /** A migration would put a running service out of work, so whatever refuses the restore comes first. */
    private void migrate(JdbcClient jdbc, Manifest manifest, boolean replace) {
        Flyway flyway = Schema.flyway(Flyway.configure(), source);
        Schema.pendingMigrations(flyway);
        if (manifest.schema() > Schema.VERSION) {
            throw new SetupException(
                    "A newer release of Saltbatch wrote this backup. Restore it with that release or a later one.");
        }
        String mayStage = "SELECT has_database_privilege(current_database(), 'CREATE')";
        if (manifest.schema() < Schema.VERSION
                && !jdbc.sql(mayStage).query(Boolean.class).single()) {
            throw new SetupException(
                    "An older release wrote this backup, so it is migrated in a schema of its own. Grant the database's user CREATE on the database. Nothing was restored.");
        }
        if (flyway.info().current() != null) {
            requireRoom(jdbc, replace);
        }
        flyway.migrate();
    }

    private static void copy(ZipInputStream zip, Manifest manifest, Connection connection, Path file)
            throws IOException, SQLException {
        var copying = connection.unwrap(PGConnection.class).getCopyAPI();
        for (String table :
                Manifest.TABLES.stream().filter(manifest.tables()::containsKey).toList()) {
            expect(zip, table, file);
            copying.copyIn("COPY " + manifest.columnsOf(table) + " FROM STDIN", zip);
        }
    }

    /** Loads it at its own version, migrates it, and only then copies its rows. */
    private void copyOlder(ZipInputStream zip, Manifest manifest, JdbcClient jdbc, Path file)
            throws IOException, SQLException {
        dropStaging();
        Schema.flyway(Flyway.configure().schemas(staging).target(Integer.toString(manifest.schema())), source)
                .migrate();
        try (Connection connection = source.getConnection()) {
            connection.setSchema(staging);
            copy(zip, manifest, connection, file);
        }
        Schema.flyway(Flyway.configure().schemas(staging), source).migrate();
        BackupWriter.columns(jdbc)
                .forEach((table, columns) -> jdbc.sql(
                                "INSERT INTO %2$s (%3$s) OVERRIDING SYSTEM VALUE SELECT %3$s FROM %1$s.%2$s"
                                        .formatted(staging, table, String.join(", ", columns)))
                        .update());
    }

    private static void requireRoom(JdbcClient jdbc, boolean replace) {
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
    }

    private void moveToThisKey(DataSource session, Manifest manifest) {
        BatchCipher cipher = database.cipher(Stream.concat(furtherKeys.stream(), Stream.ofNullable(manifest.key()))
                .toList());
        var rotation = new KeyRotation(new Sql(session, new JdbcTransactionManager(session)), cipher);
        while (rotation.doPiece()) {
            // each piece is a part of the one transaction
        }
        if (!Set.of(cipher.fingerprint()).containsAll(KeyRotation.keysInUse(JdbcClient.create(session)))) {
            throw new SetupException(
                    (furtherKeys.isEmpty() ? "" : "The key of --key-file is not the right one, or not the only one. ")
                            + "The backup was made under an encryption key that is not set here. Give that key with --key-file FILE, or in saltbatch.other-encryption-keys. A generated one is the file encryption-key in the data folder that was backed up. Nothing was restored.");
        }
    }

    /** Ids go on far above the backup's, so that a reader's Last-Event-ID from after the backup hides no new event. */
    private static void skipIds(JdbcClient jdbc) {
        for (String table : List.of("command", "outbox", "event", "webhook", "pool_history")) {
            jdbc.sql("SELECT setval(pg_get_serial_sequence(?, 'id'), coalesce(max(id), 0) + 1000000000) FROM " + table)
                    .param(table)
                    .query(Long.class)
                    .single();
        }
    }
}
