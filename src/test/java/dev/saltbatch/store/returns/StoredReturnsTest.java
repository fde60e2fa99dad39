package dev.saltbatch.store.returns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.backup.Backups;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.maintenance.Housekeeping;
import dev.saltbatch.store.maintenance.KeyRotation;
import dev.saltbatch.store.sql.Sql;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a reader of the database sees of returns, and how long they stay. */
class StoredReturnsTest {
    private static final String PILLAR = "pillar-of-salt";
    private static final String NEW_KEY = Base64.getEncoder().encodeToString(new byte[32]);
    private static final String JOB = "tgt: '*', batch: '100%', fun: 'state.apply', batch_presence_ping_timeout: 60";

    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final SimulatedSaltApi salt = new SimulatedSaltApi(List.of("m1", "m2", "m3"));

    StoredReturnsTest() {
        salt.with(master -> master.work =
                (job, minion) -> SimulatedMaster.Work.taking(0, highstate(minion), minion.equals("m3") ? 2 : 0));
    }

    /** It is long enough to be compressed against a sample. */
    private static Map<String, Object> highstate(String minion) {
        return Map.of(
                "file_|-a_|-a_|-managed",
                Map.of(
                        "result",
                        !minion.equals("m3"),
                        "comment",
                        PILLAR + " é\0",
                        "changes",
                        Map.of("diff", (PILLAR + "\n").repeat(100))));
    }

    private ServiceInJvm start(String... settings) {
        var all = salt.settings("default");
        IntStream.range(0, settings.length / 2)
                .forEach(at -> all.put("saltbatch." + settings[2 * at], settings[2 * at + 1]));
        return new ServiceInJvm(database, all);
    }

    private static List<String> allOf(Api api, String jid) {
        return Stream.of("batches/%s/results", "batches/%s/summary", "batches/%s/minions/m3", "minions/m3/history")
                .map(path -> api.get("/api/v1/" + path.replace("%s", jid)).body())
                .toList();
    }

    private void assertThatNoTableShowsAReturn() {
        for (String table : database.jdbc()
                .sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
                .query(String.class)
                .list()) {
            assertThat(database.jdbc()
                            .sql("SELECT t::text FROM " + table + " t")
                            .query(String.class)
                            .list())
                    .as(table)
                    .noneMatch(row ->
                            row.contains(PILLAR) || row.contains(HexFormat.of().formatHex(PILLAR.getBytes(UTF_8))));
        }
    }

    @Test
    void returnsAreEncryptedConfirmNoGuessAndFollowARotation() {
        String jid;
        List<String> before;
        try (var service = start()) {
            Api api = service.api();
            jid = api.submit(JOB);
            api.ended(jid);
            api.ended(api.submit(JOB));
            before = allOf(api, jid);
            assertThat(before).allMatch(body -> body.contains(PILLAR));
            assertThat(api.minion(jid, "m2").get("return")).isEqualTo(Json.strict(Json.write(highstate("m2"))));
            assertThat(Json.strict(before.get(1)).get("results").findValuesAsString("count"))
                    .containsExactly("2", "1");
        }
        assertThatNoTableShowsAReturn();
        ReturnDigest guess = ReturnDigest.of("m1", highstate("m1"), 0, false);
        assertThat(database.jdbc()
                        .sql("SELECT unnest(ARRAY[digest, outline_digest]) FROM attempt WHERE minion = 'm1'")
                        .query(Long.class)
                        .list())
                .hasSize(4)
                .doesNotHaveDuplicates()
                .doesNotContain(guess.digest(), ReturnDigest.ofOutline(guess.outline()));

        try (var service = start("encryption-key", NEW_KEY)) {
            assertThat(service.api().minion(jid, "m1").get("return").asString()).isEqualTo("VALUE_UNREADABLE");
        }
        try (var service = start("encryption-key", NEW_KEY, "other-encryption-keys", TestDatabase.KEY)) {
            Patience.until(() -> KeyRotation.keysInUse(database.jdbc())
                    .equals(List.of(service.bean(BatchCipher.class).fingerprint())));
        }
        try (var service = start("encryption-key", NEW_KEY)) {
            assertThat(allOf(service.api(), jid)).isEqualTo(before);

            database.jdbc()
                    .sql(
                            "UPDATE attempt SET sealed_return = (SELECT sealed_return FROM attempt WHERE batch = :jid AND minion = 'm1') WHERE minion = 'm3'")
                    .param("jid", jid)
                    .update();
            assertThat(service.api().minion(jid, "m3").get("return").asString()).isEqualTo("VALUE_UNREADABLE");
        }
    }

    /** Puts those minions' rows into the form of the last release. */
    private void storeInTheClear(String jid, String... minions) {
        for (String minion : minions) {
            var digest = ReturnDigest.of(minion, highstate(minion), minion.equals("m3") ? 2 : 0, minion.equals("m3"));
            database.jdbc()
                    .sql("""
                    UPDATE attempt SET sealed_return = NULL, return_bytes = NULL, sealed_outline = NULL, returned = ?, error = ?, outline = ?, digest = ?, outline_digest = ?
                    WHERE batch = ? AND minion = ?
                    """)
                    .params(
                            StoredJson.write(highstate(minion)),
                            digest.cause() == null ? null : Text.clip(digest.cause(), 300),
                            StoredJson.write(digest.outline()),
                            digest.digest(),
                            ReturnDigest.ofOutline(digest.outline()),
                            jid,
                            minion)
                    .update();
        }
    }

    /** The last release gave two outlines one digest if only their comments differed. */
    @Test
    void commentsThatTheLastReleaseStoredAreToldApartBeforeAndAfterTheyAreEncrypted() {
        String jid;
        Function<ServiceInJvm, List<String>> comments;
        try (var service = start()) {
            jid = service.api().submit(JOB);
            service.api().ended(jid);
            comments = running -> running.api()
                    .get(Api.BATCHES + "/" + jid + "/summary")
                    .expect(200)
                    .get("states")
                    .findValuesAsString("comment");
            storeInTheClear(jid, "m1", "m2");
            database.jdbc()
                    .sql(
                            "UPDATE attempt SET outline_digest = 1, outline = replace(outline, '\"comment\":\"', '\"comment\":\"' || minion) WHERE outline IS NOT NULL")
                    .update();
            assertThat(comments.apply(service))
                    .anyMatch(text -> text.startsWith("m1"))
                    .anyMatch(text -> text.startsWith("m2"));
        }
        try (var service = start()) {
            Patience.until(() -> OldReturns.count(database.jdbc()) == 0);
            assertThat(comments.apply(service))
                    .anyMatch(text -> text.startsWith("m1"))
                    .anyMatch(text -> text.startsWith("m2"));
        }
    }

    private static List<JsonNode> parsed(List<String> bodies) {
        return bodies.stream().flatMap(String::lines).map(Json::strict).toList();
    }

    @Test
    void aHalfMigratedBatchReadsTheSameAndAnotherStartFinishesIt() {
        String jid;
        List<JsonNode> before;
        try (var service = start()) {
            jid = service.api().submit(JOB);
            service.api().ended(jid);
            before = parsed(allOf(service.api(), jid));

            storeInTheClear(jid, "m2", "m3");
            assertThat(parsed(allOf(service.api(), jid))).isEqualTo(before);
        }
        database.jdbc().sql("""
                INSERT INTO attempt (batch, minion, step, attempt, jid, state, retcode, returned, digest, late, started_at, finished_at)
                SELECT ?, 'x' || n / 3, 1, 1 + n % 3, '', 'succeeded', 0, '"' || ? || repeat('.', CASE WHEN n % 400 = 0 THEN 5000000 ELSE 0 END) || '"', 1, false, now(), now()
                FROM generate_series(0, 1299) AS n
                """).params(jid, PILLAR).update();
        assertThat(backUp()).contains("1302 returns from an earlier release are not encrypted yet");

        try (var service = start()) {
            Patience.until(() -> OldReturns.count(database.jdbc()) == 0);
            assertThat(parsed(allOf(service.api(), jid))).isEqualTo(before);
        }
        assertThatNoTableShowsAReturn();
        assertThat(database.count("attempt WHERE sealed_return IS NOT NULL AND digest <> 1"))
                .isEqualTo(1303);
        assertThat(backUp()).doesNotContain("not encrypted");
    }

    private String backUp() {
        return Backups.run(
                Backups.Action.BACK_UP,
                Scratch.folder().resolve("backup.zip"),
                List.of(),
                database.settings().entrySet().stream()
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toList());
    }

    @Test
    void aWrongKeyLocksNoOlderReturnUp() {
        String jid;
        try (var service = start()) {
            jid = service.api().submit(JOB);
            service.api().ended(jid);
        }
        storeInTheClear(jid, "m1", "m2", "m3");
        database.jdbc()
                .sql("UPDATE batch SET return_key = NULL; DELETE FROM return_sample")
                .update();

        try (var service = start("encryption-key", NEW_KEY)) {
            var chore = new OldReturns(service.bean(Sql.class), service.bean(StoredReturns.class));
            assertThat(List.of(chore.doPiece(), chore.doPiece())).containsExactly(true, false);
        }

        try (var service = start()) {
            Patience.until(() -> OldReturns.count(database.jdbc()) == 0);
            assertThat(allOf(service.api(), jid)).allMatch(body -> body.contains(PILLAR));
        }
    }

    private void age(String jid, String interval) {
        database.jdbc().sql("""
                UPDATE batch SET created_at = created_at - interval '%2$s', finished_at = finished_at - interval '%2$s' WHERE jid = '%1$s';
                UPDATE rollout SET finished_at = finished_at - interval '%2$s' WHERE id = '%1$s'
                """.formatted(jid, interval)).update();
    }

    @Test
    void nothingIsDeletedUnlessToldAndReturnsGoBeforeTheRecord() {
        List<String> jids;
        try (var service = start()) {
            jids = Stream.generate(() -> service.api()
                            .ended(service.api().submit(JOB))
                            .get("id")
                            .asString())
                    .limit(3)
                    .toList();
            Patience.until(() -> database.count("outbox WHERE data IS NOT NULL") == 0);
            age(jids.get(0), "10 years");
            age(jids.get(1), "31 days");
            age(jids.get(2), "29 days");
            for (String chore : List.of("retention", "returnRetention")) {
                assertThat(service.bean(chore, Housekeeping.Chore.class).doPiece())
                        .as(chore)
                        .isFalse();
            }
            assertThat(allOf(service.api(), jids.get(0))).allMatch(body -> body.contains(PILLAR));
        }
        Path settings = Scratch.write(
                Scratch.folder().resolve("retention.yaml"),
                Manual.block("docs/reference/settings.md", "yaml", "return-retention"));

        try (var service = new ServiceInJvm(
                database, Json.merged(salt.settings("default"), Map.of("spring.config.import", "file:" + settings)))) {
            Api api = service.api();
            Patience.until(() -> database.count("batch") == 2 && database.count("batch WHERE has_returns") == 1);

            String old = jids.get(1);
            assertThat(allOf(api, old).subList(0, 3))
                    .allMatch(body -> body.contains("VALUE_REMOVED") && !body.contains(PILLAR));
            assertThat(api.batch(old).get("warning").asString()).contains("saltbatch.return-retention");
            assertThat(api.states(old)).isEqualTo(Json.fields("m1: 'succeeded', m2: 'succeeded', m3: 'failed'"));
            assertThat(api.get("/api/v1/minions/m3/history").json().findValuesAsString("changes_missing"))
                    .containsExactly("false", "true");
            assertThat(api.signedIn(Api.OPERATOR).get("/batches/" + old).body()).contains("saltbatch.return-retention");
            assertThat(allOf(api, jids.get(2))).allMatch(body -> body.contains(PILLAR));
            assertThat(database.count("return_sample")).isEqualTo(1);
            String retry = api.post(Api.BATCHES + "/" + old + "/retry", Json.fields("like: 'm3'"))
                    .expect(202)
                    .get("jid")
                    .asString();
            api.finished(retry);
            assertThat(api.states(retry)).containsOnlyKeys("m3");
        }
    }
}
