package dev.saltbatch.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.maintenance.Housekeeping;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

/** Retention, key rotation and the schema guard, on real PostgreSQL. */
class DataTest {
    private static final String NEW_KEY =
            Base64.getEncoder().encodeToString("another thirty-two bytes of key!".getBytes(UTF_8));

    private final TestDatabase database = TestDatabase.create();

    @Test
    void oldBatchesGoAndTheKeyIsRotatedUnderABatchThatHasNotEnded() {
        try (var salt = new SimulatedSaltApi(
                IntStream.range(0, 1200).mapToObj(i -> "m" + i).toList())) {
            String large = "tgt: '*', fun: 'a.b', batch: '100%', batch_presence_ping_timeout: 60";
            String old;
            String recent;
            String waiting;
            try (var service = new ServiceInJvm(database, salt.settings("default"))) {
                Api api = service.api();
                old = api.with("Idempotency-Key", "once")
                        .post(Api.BATCHES, Json.fields(large))
                        .expect(202)
                        .get("jid")
                        .asString();
                api.send("PUT", "/api/v1/templates/kept", Json.fields("request: {tgt: 'm1', fun: 'a.b', batch: 1}"))
                        .expect(200);
                api.send(
                                "PUT",
                                "/api/v1/schedules/kept",
                                Json.fields("template: 'kept', cron: '0 0 1 1 *', zone: 'UTC', enabled: false"))
                        .expect(200);
                api.send("PUT", "/api/v1/pools/kept", Json.fields("tgt: ['m1000'], max_unavailable: 1"))
                        .expect(200);
                recent = api.submit("tgt: 'm1', fun: 'a.b', batch: 1");
                waiting =
                        api.submit("tgt: ['m1', 'm2'], fun: 'a.b', arg: ['kept'], batch: [1, 1], approve_stages: true");
                List.of(old, recent).forEach(api::finished);
                api.awaitValue(waiting, "/state", "paused");
                // A batch with an event still to send is kept until the next round.
                Patience.until(() -> database.count("outbox WHERE data IS NOT NULL") == 0);
                Patience.until(() -> database.count("rollout WHERE finished_at IS NULL") == 1);
            }
            database.jdbc()
                    .sql(
                            "UPDATE batch SET created_at = now() - interval '9 days', finished_at = finished_at - CASE jid WHEN ? THEN interval '8 days' ELSE '6 days' END")
                    .param(old)
                    .update();
            database.jdbc()
                    .sql("UPDATE rollout SET finished_at = batch.finished_at FROM batch WHERE jid = id")
                    .update();
            String firstKey = keyOfBatches();
            var settings = Json.merged(
                    salt.settings("default"), Map.of("saltbatch.encryption-key", NEW_KEY, "saltbatch.retention", "7d"));

            try (var service = new ServiceInJvm(
                    database, Json.merged(settings, Map.of("saltbatch.other-encryption-keys", TestDatabase.KEY)))) {
                Patience.until(() -> database.count("batch") == 2
                        && database.count("batch WHERE substring(request FOR 4) = '" + firstKey + "'") == 0);
                service.api().get(Api.BATCHES + "/" + old).expect(404);
                assertThat(database.count("minion")).isEqualTo(3);
                assertThat(service.api().minion(recent, "m1").has("return")).isTrue();
            }

            try (var service = new ServiceInJvm(database, settings)) {
                service.api().get("/api/v1/templates/kept").expect(200);
                service.api().get("/api/v1/schedules/kept").expect(200);
                service.api().get("/api/v1/pools/kept").expect(200);
                service.api().steer(waiting, "resume");
                assertThat(Api.outcome(service.api().finished(waiting))).isEqualTo("succeeded");
                assertThat(salt.callsOf("a.b"))
                        .filteredOn(call -> call.get("jid").asString().equals(waiting))
                        .extracting(call -> call.at("/arg/0").asString())
                        .containsExactly("kept", "kept");
                database.jdbc()
                        .sql("UPDATE batch SET expired = true, rollout = NULL WHERE jid = ?")
                        .param(recent)
                        .update();
                service.api().get(Api.BATCHES + "/" + recent).expect(404);
                assertThat(service.api().get(Api.BATCHES).body())
                        .contains(waiting)
                        .doesNotContain(recent);
            }
        }
    }

    @Test
    void phasesThatWaitForAnApprovalOutlastRetentionAndAKeyAndGoWholeOnceTheyAreOld() {
        try (var salt = new SimulatedSaltApi(List.of("db1", "web1"))) {
            var settings = Json.merged(
                    salt.settings("default"),
                    Map.of("saltbatch.tokens.ada.secret", "ada", "saltbatch.tokens.ada.role", "operator"));
            String id;
            try (var service = new ServiceInJvm(database, settings)) {
                id = service.api()
                        .post(
                                Api.ROLLOUTS,
                                Json.fields(
                                        "fun: 'a.b', batch: 1, approval: true, phases: [{name: 'db', tgt: 'db*'}, {name: 'app', tgt: 'web*', arg: ['kept']}]"))
                        .expect(202)
                        .get("id")
                        .asString();
                service.api().awaitRollout(id, "/reason_code", "awaiting_approval");
            }
            database.jdbc()
                    .sql("UPDATE batch SET finished_at = finished_at - interval '8 days'")
                    .update();
            String underFirstKey = " WHERE substring(request FOR 4) = '" + keyOfBatches() + "'";
            var later = Json.merged(settings, Map.of("saltbatch.encryption-key", NEW_KEY, "saltbatch.retention", "7d"));
            try (var service = new ServiceInJvm(
                    database, Json.merged(later, Map.of("saltbatch.other-encryption-keys", TestDatabase.KEY)))) {
                Patience.until(
                        () -> database.count("batch" + underFirstKey) + database.count("phased_rollout" + underFirstKey)
                                == 0);
                Patience.until(() ->
                        !service.bean("retention", Housekeeping.Chore.class).doPiece());
            }

            try (var service = new ServiceInJvm(database, later)) {
                new Api(service.url(), "ada")
                        .post(Api.ROLLOUTS + "/" + id + "/approve", null)
                        .expect(200);
                assertThat(Api.outcome(service.api().ended(id))).isEqualTo("succeeded");
                assertThat(salt.callsOf("a.b"))
                        .extracting(call -> call.at("/arg/0").asString(""))
                        .containsExactly("", "kept");

                database.jdbc()
                        .sql("UPDATE rollout SET finished_at = now() - interval '8 days'")
                        .update();
                Patience.until(() ->
                        !service.bean("retention", Housekeeping.Chore.class).doPiece()
                                && Stream.of("batch", "minion", "phased_rollout", "rollout_phase")
                                        .allMatch(table -> database.count(table) == 0));
            }
        }
    }

    private String keyOfBatches() {
        return database.jdbc()
                .sql("SELECT DISTINCT substring(request FOR 4)::text FROM batch")
                .query(String.class)
                .single();
    }

    @Test
    void aSchemaFromALaterReleaseIsRefused() {
        Path later = Scratch.write(Scratch.folder().resolve("V999__later.sql"), "ALTER TABLE batch ADD later text");
        Flyway.configure()
                .dataSource(database.dataSource())
                .locations("db/migration", "filesystem:" + later.getParent())
                .load()
                .migrate();

        assertThatThrownBy(() -> new ServiceInJvm(database, Map.of("logging.level.org.springframework", "off")).close())
                .rootCause()
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("version 999", "newer release");
    }
}
