package dev.saltbatch.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseSettings;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.maintenance.KeyRotation;
import dev.saltbatch.store.returns.OldReturns;
import dev.saltbatch.upgrade.Schema;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Writes all tables as of one moment. It locks no row, so batches go on meanwhile. */
final class BackupWriter {
    private BackupWriter() {}

    /** An earlier file of that name is replaced only once the new one is whole and on disk. */
    static String write(DataSource source, DatabaseSettings database, Path file) throws IOException, SQLException {
        if (Files.isDirectory(file) || !Files.isDirectory(requireNonNull(file.getParent()))) {
            throw new SetupException(file + " cannot be written. Give the name of a file in a folder that exists.");
        }
        Path draft = Files.createTempFile(file.getParent(), ".saltbatch-backup", null); // readable by its owner alone
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            JdbcClient jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
            var manifest = new Manifest(Schema.versionOf(jdbc), Instant.now(), columns(jdbc), null);
            var copying = connection.unwrap(PGConnection.class).getCopyAPI();
            try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
                zip.write(StoredJson.write(manifest).getBytes(UTF_8));
                for (String table : manifest.tables().keySet()) {
                    zip.putNextEntry(new ZipEntry(table));
                    copying.copyOut("COPY " + manifest.columnsOf(table) + " TO STDOUT", zip);
                }
            }
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);

            return "Wrote " + batches(jdbc) + " batches to " + file + ".\n" + aboutKeys(jdbc, database);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static String aboutKeys(JdbcClient jdbc, DatabaseSettings database) {
        String where =
                database.keyFile().map(path -> "the file " + path).orElse("the setting saltbatch.encryption-key");
        String text = "The encryption key is not in the backup, and you need it to restore. It is in " + where
                + ". Keep a copy of it, apart from the backup.";
        if (KeyRotation.keysInUse(jdbc).size() > 1) {
            text += " Keep those of saltbatch.other-encryption-keys too.";
        }
        long clear = OldReturns.count(jdbc);
        return clear == 0
                ? text
                : text + "\n" + clear
                        + " returns from an earlier release are not encrypted yet, and can be read in this backup.";
    }

    static long batches(JdbcClient jdbc) {
        return jdbc.sql("SELECT count(*) FROM batch WHERE NOT expired")
                .query(Long.class)
                .single();
    }

    static Map<String, List<String>> columns(JdbcClient jdbc) {
        String query = """
                SELECT attname FROM pg_attribute
                WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
                """;
        var tables = new LinkedHashMap<String, List<String>>();
        for (String table : Manifest.TABLES) {
            tables.put(table, jdbc.sql(query).param(table).query(String.class).list());
        }
        tables.values().removeIf(List::isEmpty); // a schema that is not migrated yet lacks the newer tables
        return tables;
    }
}
