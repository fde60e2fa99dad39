package dev.saltbatch.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.backup.Backups;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.maintenance.KeyRotation;
import dev.saltbatch.store.returns.OldReturns;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/** The migrations lose nothing, whatever state they find a release's data in. */
class MigrationsTest {
    private static final String DUMPS = "dev.saltbatch.upgrade.ReleasesTest#dumps";
    private static final String NEW_KEY =
            Base64.getEncoder().encodeToString("another thirty-two bytes of key!".getBytes(UTF_8));

    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final SimulatedSaltApi salt = ReleasedData.fleet();

    private void load(Path dump) throws SQLException {
        ReleasedData.load(dump, database);
        database.jdbc().sql("DELETE FROM home").update();
    }

    private String jid(String name) {
        return database.jdbc()
                .sql("SELECT min(jid) FROM batch WHERE name = ?")
                .param(name)
                .query(String.class)
                .single();
    }

    private ServiceInJvm start(TestDatabase on, Map<String, String> keys) {
        return new ServiceInJvm(
                on, Json.merged(salt.settings("default"), Json.merged(keys, Map.of("saltbatch.retention", "forever"))));
    }

    private static String retry(Api api, String jid) {
        return api.steer(jid, "retry").expect(202).get("jid").asString();
    }

    @ParameterizedTest
    @MethodSource(DUMPS)
    void whatAMissingKeyKeptFromTheUpgradeIsMigratedOnceTheKeyIsThere(Path dump) throws SQLException {
        load(dump);
        String paused = jid("paused");
        var newKey = Map.of("saltbatch.encryption-key", NEW_KEY);
        try (var service = start(database, newKey)) {
            assertThat(service.api()
                            .awaitValue(paused, "/reason_code", "internal_error")
                            .get("reason")
                            .asString())
                    .contains("other-encryption-keys");
            assertThat(service.api()
                            .get(Api.BATCHES + "/" + jid("finished") + "/summary")
                            .expect(200)
                            .get("results"))
                    .isNotEmpty();
        }

        try (var service =
                start(database, Json.merged(newKey, Map.of("saltbatch.other-encryption-keys", TestDatabase.KEY)))) {
            service.api().steer(paused, "resume");
            assertThat(Api.outcome(service.api().finished(paused))).isEqualTo("succeeded");
            Patience.until(() -> KeyRotation.keysInUse(database.jdbc()).size() == 1);
        }

        assertThat(database.count("batch WHERE spec IS NULL OR resolved_request IS NOT NULL"))
                .isZero();
        try (var service = start(database, newKey)) {
            Api api = service.api();
            assertThat(Api.outcome(api.finished(retry(api, jid("finished"))))).isEqualTo("succeeded");
        }
    }

    @Test
    void aFreezeThatIsInForceBeginsTheHistory() throws SQLException {
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        database.jdbc()
                .sql(
                        "DELETE FROM master_freeze; INSERT INTO master_freeze VALUES ('default', 'Incident', 'ann', now())")
                .update();
        try (var service = start(database, Map.of())) {
            service.api()
                    .send("DELETE", "/api/v1/masters/default/freeze?id=1", null)
                    .expect(200);
            assertThat(service.api()
                            .get("/api/v1/masters/default/freezes")
                            .expect(200)
                            .get("items")
                            .findValuesAsString("by"))
                    .containsExactly("portal", "ann");
        }
    }

    @Test
    void aCalendarWhoseDenialsWereCommentedOutStaysOpen() throws SQLException {
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        database.jdbc()
                .sql("UPDATE calendar SET definition = replace(definition, ']}', '],\"deny\":null}')")
                .update();

        try (var service = start(database, Map.of())) {
            assertThat(service.api().get("/api/v1/calendars/nights").expect(200).get("deny"))
                    .hasToString("[]");
            assertThat(service.api()
                            .get("/api/v1/calendars/nights/windows")
                            .expect(200)
                            .get("items"))
                    .isNotEmpty();
        }
    }

    @Test
    void aDamagedRowStaysAsItIsAndTheOthersRun() throws SQLException {
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        database.jdbc().sql("""
                UPDATE batch SET checkpoint = '{"cut' WHERE name = 'finished';
                UPDATE batch SET resolved_request = 'no secret' WHERE name = 'scheduled';
                UPDATE attempt SET digest = NULL, returned = '{"cut' WHERE minion = 'm4'
                """).update();

        try (var service = start(database, Map.of())) {
            Api api = service.api();
            api.steer(jid("paused"), "resume");
            api.steer(jid("scheduled"), "cancel");

            assertThat(Api.outcome(api.finished(jid("paused")))).isEqualTo("succeeded");
            assertThat(Api.outcome(api.finished(jid("scheduled")))).isEqualTo("cancelled/cancelled");
            assertThat(database.count("batch WHERE checkpoint = '{\"cut' OR resolved_request = 'no secret'"))
                    .isEqualTo(2);
        }
    }

    @Test
    void anIdempotencyKeyOfTheFirstReleaseStillNamesItsBatch() throws SQLException {
        load(ReleasedData.DUMPS.resolve("0.1.sql"));
        database.jdbc()
                .sql("UPDATE batch SET idempotency_key = 'once' WHERE name = 'running'")
                .update();

        try (var service = start(database, Map.of())) {
            var request = Json.fields(
                    "tgt: '*', batch_delay: 0, arg: ['argument'], exclusive: false, name: 'running', fun: 'slow.job', batch: 1");
            assertThat(service.api()
                            .with("Idempotency-Key", "once")
                            .post(Api.BATCHES, request)
                            .expect(202)
                            .get("jid")
                            .asString())
                    .isEqualTo(jid("running"));
            assertThat(service.api().batch(jid("paused")).get("steps").findValuesAsString("fun"))
                    .containsExactly("first.step", "second.step");
        }
    }

    /** {@code -Drows=N} gives the migration more to do. */
    @Test
    void everyRowIsReachedHoweverManyPiecesThatTakes() throws SQLException {
        int rows = Integer.getInteger("rows", 1201);
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        database.jdbc().sql("""
                INSERT INTO minion (batch, id, state, late, rescued, course)
                SELECT '%1$s', 'x' || n, 'failed', false, CASE WHEN n <= 7 THEN true END,
                       '{"grains":{"odd":"\\u0000\\uD800"},"ending":null,"transport":null}' FROM generate_series(1, %2$d) AS n;
                INSERT INTO attempt (batch, minion, step, attempt, jid, state, retcode, returned, late, started_at, finished_at)
                SELECT batch, id, 1, 1, batch, state, 1, '"No room"', false, now(), now() FROM minion WHERE id LIKE 'x%%';
                UPDATE batch SET checkpoint = replace(checkpoint, '"gates":null', '"gates":{"watch_until":null,"readings":[{
                    "monitor":"p","question":"up","outcome":"PASS","value":1.5,"alerts":[],"text":"","at":"2027-01-01T00:00:00Z"}]}')
                """.formatted(jid("finished"), rows)).update();

        Schema.flyway(Flyway.configure(), database.dataSource()).migrate();

        assertThat(database.count("minion WHERE rescued")).isEqualTo(7);
        assertThat(database.count("attempt WHERE digest IS NOT NULL AND error = 'No room'"))
                .isEqualTo(rows);
        assertThat(texts("SELECT DISTINCT course FROM minion WHERE id LIKE 'x%'"))
                .map(json -> StoredJson.read(json, MinionRecord.Course.class))
                .containsExactly(new MinionRecord.Course(Map.of("odd", "\0\uD800"), null, null, List.of(), 0));
        assertThat(texts("SELECT checkpoint FROM batch"))
                .hasSize(6)
                .map(json -> StoredJson.read(json, Checkpoint.class).gates())
                .allMatch(gates -> !gates.afterLast() && gates.readings().get(0).passes());
    }

    @Test
    void unsentWebhookMessagesAreStillSentInOrder() throws SQLException, IOException {
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        database.jdbc().sql("""
                INSERT INTO webhook (receiver, batch, number, status, due_at)
                SELECT receiver, batch, number, '{"jid": "%1$s", "state": "failed", "counts": {"targeted": 4, "succeeded": 3}}',
                       CASE WHEN receiver = 'chat' THEN now() - number * interval '1 s' END
                FROM history, unnest('{chat, served}'::text[]) AS receiver WHERE batch = '%1$s' AND kind IN ('started', 'finished');
                INSERT INTO firing VALUES ('monthly', '2026-01-01T00:00:00Z', 'skipped', NULL, 'Too late.');
                INSERT INTO firing_webhook (receiver, schedule, fired_for) VALUES ('chat', 'monthly', '2026-01-01T00:00:00Z')
                """.formatted(jid("finished"))).update();
        List<String> chat = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", call -> {
            String text = Json.strict(new String(call.getRequestBody().readAllBytes(), UTF_8))
                    .get("text")
                    .asString();
            chat.add(text.lines().findFirst().orElseThrow());
            call.sendResponseHeaders(200, -1);
            call.close();
        });
        receiver.start();
        try (var service = start(
                database,
                Map.of(
                        "saltbatch.webhooks.chat.url",
                                "http://127.0.0.1:" + receiver.getAddress().getPort(),
                        "saltbatch.webhooks.chat.format", "slack",
                        "saltbatch.webhooks.chat.names", "finished,monthly"))) {
            Patience.until(() -> chat.size() >= 3 && Metrics.of(service.api()).sum("webhook_age_seconds") == 0);
        } finally {
            receiver.stop(0);
        }

        assertThat(chat)
                .containsExactly(
                        "Rollout `finished` has started.",
                        "Batch `finished` has ended: *failed*.",
                        "Schedule `monthly` skipped its firing of 2026-01-01T00:00:00Z.");
    }

    private List<String> texts(String query) {
        return database.jdbc().sql(query).query(String.class).list();
    }

    @ParameterizedTest
    @MethodSource(DUMPS)
    void aBackupOfAnOlderSchemaReplacesANewerDatabase(Path dump) throws SQLException {
        load(dump);
        Path file = Scratch.folder().resolve("old.zip");
        Backups.run(Backups.Action.BACK_UP, file, List.of(), flags(database.settings()));
        TestDatabase newer = TestDatabase.create();
        Schema.flyway(Flyway.configure(), newer.dataSource()).migrate();
        newer.jdbc().sql("""
        DO $$ DECLARE left_by_a_killed_restore text := 'saltbatch_restore_' || md5(current_setting('search_path'));
        BEGIN EXECUTE format('CREATE SCHEMA %I CREATE TABLE batch (jid text)', left_by_a_killed_restore); END $$
        """).update();
        var newKey = Map.of("saltbatch.encryption-key", NEW_KEY);
        var bothKeys = Json.merged(newKey, Map.of("saltbatch.other-encryption-keys", TestDatabase.KEY));

        assertThat(Backups.run(Backups.Action.REPLACE, file, List.of(), flags(Json.merged(newer.settings(), bothKeys))))
                .startsWith("Restored " + database.count("batch") + " batches");

        assertThat(newer.count("pg_namespace WHERE nspname LIKE 'saltbatch%'")).isZero();
        try (var service = start(newer, newKey)) {
            Api api = service.api();
            assertThat(Api.outcome(api.finished(jid("paused")))).isEqualTo("failed/restored");
            assertThat(api.minion(jid("finished"), "m4").get("attempts").findValuesAsString("return"))
                    .containsExactly("by m4", "by m4");
            api.finished(retry(api, jid("finished")));
            assertThat(salt.callsOf("bad.job"))
                    .extracting(call -> call.at("/arg/0").asString())
                    .containsExactly("argument");
        }
    }

    /** A release put a generated key into the first entry of its backup. */
    @Test
    void aReleasesBackupIsRestoredWithTheKeyThatItHoldsAndItsReturnsAreEncrypted() throws SQLException, IOException {
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        Path keyless = Scratch.folder().resolve("keyless.zip");
        Path file = keyless.resolveSibling("released.zip");
        Backups.run(Backups.Action.BACK_UP, keyless, List.of(), flags(database.settings()));
        try (var from = new ZipFile(keyless.toFile());
                var to = new ZipOutputStream(Files.newOutputStream(file))) {
            for (var entry : Collections.list(from.entries())) {
                to.putNextEntry(new ZipEntry(entry.getName()));
                String text = new String(from.getInputStream(entry).readAllBytes(), UTF_8);
                to.write((entry.getName().endsWith(".json")
                                ? text.replace("\"key\":null", "\"key\":\"" + TestDatabase.KEY + "\"")
                                : text)
                        .getBytes(UTF_8));
            }
        }
        TestDatabase elsewhere = TestDatabase.create();
        var newKey = Map.of("saltbatch.encryption-key", NEW_KEY);

        Backups.run(Backups.Action.RESTORE, file, List.of(), flags(Json.merged(elsewhere.settings(), newKey)));

        assertThat(OldReturns.count(elsewhere.jdbc())).isPositive();
        try (var service = start(elsewhere, newKey)) {
            Patience.until(() -> OldReturns.count(elsewhere.jdbc()) == 0);
            assertThat(service.api()
                            .minion(jid("finished"), "m4")
                            .get("attempts")
                            .findValuesAsString("return"))
                    .containsExactly("by m4", "by m4");
        }
    }

    @Test
    void aRefusedRestoreMigratesNothing() throws SQLException {
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        Path file = Scratch.folder().resolve("old.zip");
        Backups.run(Backups.Action.BACK_UP, file, List.of(), flags(database.settings()));
        database.jdbc()
                .sql("UPDATE replica SET expires_at = now() + interval '1 hour'")
                .update();

        assertThatThrownBy(() -> Backups.run(Backups.Action.REPLACE, file, List.of(), flags(database.settings())))
                .hasMessageContaining("A service is running");
        assertThat(Schema.versionOf(database.jdbc())).isEqualTo(8);
    }

    @Test
    void anOlderBackupIsRefusedAtOnceIfItsUserMayNotCreateASchema() throws SQLException {
        load(ReleasedData.DUMPS.resolve("0.2.sql"));
        Path file = Scratch.folder().resolve("old.zip");
        Backups.run(Backups.Action.BACK_UP, file, List.of(), flags(database.settings()));
        TestDatabase empty = TestDatabase.create();
        var limited = new TestDatabase(empty.url(), "owns_a_schema", "secret");
        empty.jdbc()
                .sql("CREATE ROLE owns_a_schema LOGIN PASSWORD 'secret'; GRANT ALL ON SCHEMA public TO owns_a_schema")
                .update();

        assertThatThrownBy(() -> Backups.run(Backups.Action.REPLACE, file, List.of(), flags(limited.settings())))
                .hasMessageContaining("CREATE on the database");
        assertThat(empty.count("pg_tables WHERE schemaname = 'public'")).isZero();
    }

    private static List<String> flags(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toList();
    }

    /** The file is a stored format: a renamed component of {@link BatchSpec} needs a migration. */
    @Test
    void aResolvedRequestWithEveryFieldReadsAsItWasWritten() {
        BatchSpec spec = BatchRequest.read(Json.fields("""
                name: 'n', tgt: ['b', 'a'], limit_to: ['a'], delimiter: '/', batch: [1, '25%'], batch_delay: 0.5, batch_wait: 2, approve_stages: true,
                waves: true, max_failures: '10%', on_failure: 'pause', strict_failures: true, order: 'given', subset: 5, group_by: 'rack',
                group_limit: 2, groups_in_turn: true, not_before: '2027-01-01T00:00:00Z', not_after: '2027-01-02T00:00:00Z',
                metadata: {m: null}, ret: 'r', steps: [{fun: 'a.b', arg: [1, null], kwarg: {k: [true]}, job_timeout: 9, retries: 2},
                {fun: ['c.d', 'e.f'], restarts: true}]""")).resolve(MasterProfile.USUAL, BatchSpec.FIRST_RULES);

        assertThat(StoredJson.read(StoredJson.write(spec), BatchSpec.class)).isEqualTo(spec);
        assertThat(migrated(storedSpec())).as(StoredJson.write(spec)).isEqualTo(spec);
    }

    @Test
    void aStoredGateAndANumberAsItWasTypedKeepTheirMeaning() {
        BatchSpec spec = migrated(storedSpec().replace("[1, null]", "[1.10]").replace("\"waves\": true,", """
                "waves": true, "monitoring": {"interval": "PT7S", "timeout": "PT9S", "stage_wait": "PT0S", "silence": null, "gates": [
                    {"monitor": "p", "query": "up", "min": 1.0, "max": null, "passes_without_data": true, "matchers": []}]},"""));

        assertThat(spec.steps().get(0).call().arg()).hasToString("[1.10]");
        assertThat(spec.controls().monitoring().interval()).hasSeconds(7);
        assertThat(spec.controls().monitoring().gates())
                .containsExactly(new Gate("p", "up", 1.0, null, true, List.of(), false, false));
    }

    private static String storedSpec() {
        return Scratch.read(Path.of("src/test/resources/resolved-request.json"));
    }

    private static BatchSpec migrated(String json) {
        ObjectNode spec = StoredJson.read(json, ObjectNode.class);
        Defaults.ofSpec(spec);
        return StoredJson.read(StoredJson.write(spec), BatchSpec.class);
    }
}
