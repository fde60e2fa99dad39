package dev.saltbatch.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.store.format.StoredJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class OlderBackupTest {
    @Test
    void aBackupFromBeforeTheNewerTablesIsRestored() throws IOException {
        Path file = Scratch.folder().resolve("old.zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
            List<String> tables =
                    List.of("batch", "minion", "attempt", "history", "command", "outbox", "event", "webhook");
            zip.write(StoredJson.write(new Manifest(
                            1,
                            Instant.EPOCH,
                            tables.stream()
                                    .collect(Collectors.toMap(
                                            table -> table, table -> List.of(table.equals("batch") ? "jid" : "batch"))),
                            null))
                    .getBytes(UTF_8));
            for (String table : tables) {
                zip.putNextEntry(new ZipEntry(table));
            }
        }
        List<String> settings = TestDatabase.create().arguments();

        assertThat(Backups.run(Backups.Action.RESTORE, file, List.of(), settings))
                .startsWith("Restored 0 batches");
    }
}
