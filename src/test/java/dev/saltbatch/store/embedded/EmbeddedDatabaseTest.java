package dev.saltbatch.store.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.SetupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

class EmbeddedDatabaseTest {
    @TempDir
    Path temporary;

    @Test
    void itIsDurableAndClosedToOtherLocalUsers() throws Exception {
        var folder = new DataFolder(temporary.resolve("data").toString());
        try (var embedded = new EmbeddedDatabase(folder, 0)) {
            JdbcClient jdbc = TestDatabase.of(embedded).jdbc();

            assertThat(Stream.of("fsync", "synchronous_commit", "full_page_writes"))
                    .allMatch(setting -> jdbc.sql("SHOW " + setting)
                            .query(String.class)
                            .single()
                            .equals("on"));
            assertThat(jdbc.sql("SELECT DISTINCT auth_method FROM pg_hba_file_rules")
                            .query(String.class)
                            .list())
                    .containsExactly("scram-sha-256");
            assertThatThrownBy(() -> DriverManager.getConnection(embedded.getJdbcUrl(), "postgres", "postgres"))
                    .hasMessageContaining("password authentication failed");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(temporary.resolve("data"))))
                    .isEqualTo("rwx------");
            assertThat(PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(folder.resolve("postgres-password"))))
                    .isEqualTo("rw-------");
            jdbc.sql("CREATE TABLE kept AS SELECT 1").update();
        }
        // After a power cut, the number in this file may be any process's.
        Files.writeString(
                folder.resolve("postgres/postmaster.pid"),
                ProcessHandle.current().pid() + "\n");
        try (var again = new EmbeddedDatabase(folder, 0)) {
            assertThat(TestDatabase.of(again).count("kept")).isOne();
        }
    }

    @Test
    void aFolderOfAnotherMajorVersionIsRefusedClearly() {
        Scratch.write(temporary.resolve("postgres/PG_VERSION"), "14\n");

        assertThatThrownBy(() -> new EmbeddedDatabase(new DataFolder(temporary.toString()), 0))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("PostgreSQL 14");
    }
}
