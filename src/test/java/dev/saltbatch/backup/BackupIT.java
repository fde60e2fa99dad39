package dev.saltbatch.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The jar on its embedded database: PostgreSQL is killed, and backups move from it to an external database and back. */
class BackupIT {
    private final List<String> starts = new CopyOnWriteArrayList<>();
    private final Path file = Scratch.folder().resolve("night backup.zip");

    private static String saltbatch(int exitCode, Map<String, String> settings, Object... words) {
        Shell.Result result = Shell.run(
                Map.of("JAVA_HOME", System.getProperty("java.home")),
                Stream.of(
                                Stream.of("bin/saltbatch"),
                                Stream.of(words),
                                settings.entrySet().stream()
                                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue()))
                        .flatMap(part -> part)
                        .toArray());
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output();
    }

    @Test
    void aBackupOfARunningServiceHoldsNoKeyAndIsRestoredWithoutRepeatingAJob() throws IOException {
        try (var salt = new SimulatedSaltApi(List.of("m1", "m2"));
                var service = new ServiceProcess(salt.settings("default")).start()) {
            Api api = service.api();
            var embedded = Map.of("saltbatch.data-dir", service.dataFolder().toString());
            String paused = api.submit("tgt: '*', fun: 'a.b', batch: [1, 1], approve_stages: true");
            api.awaitValue(paused, "/state", "paused");
            Path key = service.dataFolder().resolve("encryption-key");
            assertThat(saltbatch(0, embedded, "backup", file)).contains("you need it to restore", key.toString());
            try (var zip = new ZipFile(file.toFile())) {
                for (var entry : Collections.list(zip.entries())) {
                    assertThat(new String(zip.getInputStream(entry).readAllBytes(), UTF_8))
                            .doesNotContain(Scratch.read(key).strip());
                }
            }
            TestDatabase elsewhere = TestDatabase.create();
            assertThat(saltbatch(1, elsewhere.settings(), "restore", file))
                    .contains("--key-file", "Nothing was restored");
            String command = Manual.block("docs/guides/back-up-and-restore.md", "sh", "--key-file")
                    .strip();
            saltbatch(
                    0,
                    elsewhere.settings(),
                    Stream.of(command.split(" ", -1))
                            .skip(1)
                            .map(word -> Map.<String, Object>of("saltbatch.zip", file, "encryption-key", key)
                                    .getOrDefault(word, word))
                            .toArray());
            try (var restored = new ServiceInJvm(elsewhere, Map.of())) {
                assertThat(restored.api().minion(paused, "m1").get("return").asBoolean())
                        .isTrue();
            }
            api.steer(paused, "resume");
            api.finished(paused);
            service.stop();

            assertThat(saltbatch(0, embedded, "restore", "--replace", file)).contains("1 batches", "1 had not ended");
            service.start();

            assertThat(Api.outcome(api.finished(paused))).isEqualTo("failed/restored");
            assertThat(api.states(paused)).isEqualTo(Json.fields("m1: 'succeeded', m2: 'succeeded'"));
            assertThat(salt.callsOf("a.b")).hasSize(2);
        }
    }

    @Test
    @Tag("matrix")
    void itSurvivesItsPostgresAndNoRestoreRepeatsAJob() throws IOException {
        int port = Scratch.port();
        try (var salt = new SimulatedSaltApi(List.of("m1", "m2"));
                var service = new ServiceProcess(Json.merged(
                                salt.settings("default"), Map.of("saltbatch.embedded-port", Integer.toString(port))))
                        .start()) {
            salt.with(master -> master.work = (job, minion) -> {
                starts.add(job.fun() + " " + minion + job.arg());
                return SimulatedMaster.Work.taking(0, "é\0", job.fun().equals("bad.job") ? 1 : 0);
            });
            Api api = service.api();
            String failed = api.submit("tgt: 'm1', fun: 'bad.job', arg: ['kept'], batch: 1");
            api.finished(failed);
            assertThat(Scratch.isFree(port)).isFalse();
            killPostgres(service);
            String paused = api.submit("tgt: '*', fun: 'a.b', batch: [1, 1], approve_stages: true");
            api.awaitValue(paused, "/state", "paused");

            var embedded = Map.of("saltbatch.data-dir", service.dataFolder().toString());
            assertThat(saltbatch(0, embedded, "backup", file)).contains("2 batches");
            assertThat(saltbatch(1, embedded, "restore", "--replace", file)).contains("Another Saltbatch is using");
            api.steer(paused, "resume");
            api.finished(paused);
            service.stop();

            TestDatabase external = TestDatabase.create();
            restoreInto(external, service.dataFolder().resolve("encryption-key"));
            try (var restored = new ServiceInJvm(external, salt.settings("default"))) {
                assertThat(Api.outcome(restored.api().finished(paused))).isEqualTo("failed/restored");
                assertThat(restored.api().minion(paused, "m2").get("return").asString())
                        .isEqualTo("é\0");
                assertThat(saltbatch(1, external.settings(), "restore", "--replace", file))
                        .contains("A service is running");
                saltbatch(0, external.settings(), "backup", file);
            }

            assertThat(saltbatch(1, embedded, "restore", "--replace", file)).contains("other-encryption-keys");
            saltbatch(
                    0,
                    Json.merged(embedded, Map.of("saltbatch.other-encryption-keys", TestDatabase.KEY)),
                    "restore",
                    "--replace",
                    file);
            service.start();
            api.finished(api.steer(failed, "retry").expect(202).get("jid").asString());
            assertThat(starts).containsExactly("bad.job m1[kept]", "a.b m1[]", "a.b m2[]", "bad.job m1[kept]");
        }
    }

    private static void killPostgres(ServiceProcess service) {
        Path pidFile = service.dataFolder().resolve("postgres/postmaster.pid");
        String pid = Scratch.read(pidFile).lines().findFirst().orElseThrow();
        ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();
        Patience.until(() -> !Scratch.read(pidFile).startsWith(pid)
                && Scratch.read(pidFile).contains("ready")
                && service.isReady()
                && service.api().get(Api.BATCHES).status() == 200);
    }

    private void restoreInto(TestDatabase external, Path key) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        Path cut = Files.write(file.resolveSibling("cut"), Arrays.copyOf(whole, whole.length / 2));
        assertThat(saltbatch(1, external.settings(), "restore", cut)).contains("not a whole backup");
        assertThat(saltbatch(0, external.settings(), "restore", file, "--key-file", key))
                .contains("2 batches", "1 had not ended");
        assertThat(saltbatch(1, external.settings(), "restore", file)).contains("--replace");
        assertThat(Manifest.TABLES)
                .containsExactlyInAnyOrderElementsOf(
                        external.jdbc().sql("""
                SELECT tablename FROM pg_tables
                WHERE schemaname = 'public' AND tablename NOT IN ('home', 'lease', 'stream_cursor', 'replica', 'webhook_turn', 'flyway_schema_history')
                """).query(String.class).list());
    }
}
