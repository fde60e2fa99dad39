package dev.saltbatch.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.request.BatchRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Pools as callers store, read and meet them. {@code PoolStoriesTest} has the rules. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PoolsTest {

    private static final String POOLS = "/api/v1/pools/";

    private final List<String> chat = new CopyOnWriteArrayList<>();
    private final Set<String> broken = ConcurrentHashMap.newKeySet();
    private final Set<String> ill = ConcurrentHashMap.newKeySet();
    private final List<String> ran = new CopyOnWriteArrayList<>();
    private final int gatewayPort = Scratch.port();
    private final TestDatabase database = TestDatabase.create();
    private HttpServer receiver;
    private SimulatedSaltApi salt;
    private ServiceInJvm service;
    private Api api;

    @BeforeAll
    void start() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", call -> {
            chat.add(Json.strict(new String(call.getRequestBody().readAllBytes(), UTF_8))
                    .path("text")
                    .asString());
            call.sendResponseHeaders(204, -1);
            call.close();
        });
        receiver.start();
        salt = new SimulatedSaltApi(List.of("db1", "db2", "db3", "web1"));
        salt.with(master -> master.work = (job, minion) -> {
            if (job.fun().equals("cmd.retcode")) {
                return SimulatedMaster.Work.taking(
                        0, job.kwarg().get("cmd").equals("mistyped") ? 127 : ill.contains(minion) ? 3 : 0, 0);
            }
            ran.add(minion + " " + job.fun());
            return SimulatedMaster.Work.taking(
                    job.fun().equals("app.slow") ? 500 : 0, true, broken.contains(minion + " " + job.fun()) ? 1 : 0);
        });
        Map<String, String> settings = salt.settings("default");
        settings.putAll(Map.of(
                "saltbatch.masters.default.gather-job-timeout", "2",
                "saltbatch.gateway.port", Integer.toString(gatewayPort),
                "saltbatch.gateway.threshold", "5",
                "saltbatch.webhooks.chat.url",
                        "http://127.0.0.1:" + receiver.getAddress().getPort(),
                "saltbatch.webhooks.chat.format", "slack",
                "saltbatch.webhooks.chat.names", "told",
                "saltbatch.tokens.team.secret", "team",
                "saltbatch.tokens.team.role", "operator",
                "saltbatch.tokens.team.functions", "app.*"));
        service = new ServiceInJvm(database, settings);
        api = service.api();
    }

    @AfterAll
    void stop() {
        service.close();
        salt.close();
        receiver.stop(0);
    }

    @AfterEach
    void mendAll() {
        salt.with(master -> master.minions.values().forEach(master::revive));
        api.get("/api/v1/pools")
                .expect(200)
                .get("items")
                .forEach(pool -> api.send("DELETE", POOLS + pool.get("name").asString(), null));
        Patience.until(() -> database.count("batch WHERE finished_at IS NULL") == 0);
        database.jdbc().sql("DELETE FROM pool_history").update();
        Stream.of(broken, ill, ran).forEach(Collection::clear);
    }

    private JsonNode put(String fields) {
        return api.send("PUT", POOLS + "db", Json.fields(fields)).expect(200);
    }

    private String submit(String fields) {
        return api.submit("tgt: 'db*', fun: 'app.deploy', batch: 3, batch_delay: 0, " + fields);
    }

    private static List<String> states(JsonNode pool) {
        return pool.get("members")
                .valueStream()
                .map(member -> member.get("state").asString())
                .toList();
    }

    private List<String> history() {
        return api.get(POOLS + "db/history")
                .expect(200)
                .get("items")
                .valueStream()
                .map(line -> Stream.of("by", "kind", "minion", "comment")
                        .map(field -> line.path(field).asString("-"))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            max_unavailable: 1                                      | tgt: is missing
            tgt: 'db*'                                              | max_unavailable: is missing
            tgt: 'db*', max_unavailable: 0                          | max_unavailable: 0 would never let a member start
            tgt: 'db*', max_unavailable: '0%'                       | max_unavailable: 0% would never
            tgt: 'db*', min_available: '100%'                       | min_available: 100% would never
            tgt: 'db*', max_unavailable: -1                         | max_unavailable: -1 will not do
            tgt: 'db*', max_unavailable: 1, min_available: 2        | min_available: does not go with max_unavailable
            tgt: 'db*', max_unavailable: 1, healthy: null           | healthy: is empty
            tgt: 'db*', max_unavailable: 1, group_by: ''            | group_by: is empty
            tgt: 'db*', max_unavailable: 1, healthy: 'reboot'       | healthy: it is run on every member
            tgt: 'db*', max_unavailable: 1, healthy: {fun: 'a b'}   | healthy.fun:
            tgt: 'db*', max_unavailable: 1, healthy_timeout: 0      | healthy_timeout:
            tgt: 'db*', max_unavailable: 1, except_functions: ['*'] | except_functions: give a list
            tgt: 'db*', max_unavailable: 1, master: 'eu'            | is not set up
            tgt: 'db*', max_unavailable: 1, members: ['db1']        | members
            tgt: 'db*', max_unavailable: 1, tgt_type: 'grains'      | tgt_type:
            """)
    void aPoolThatCannotWorkIsRefusedAndNothingIsStored(String fields, String complaint) {
        assertThat(api.send("PUT", POOLS + "db", Json.fields(fields))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains(complaint);
        assertThat(database.count("pool")).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tgt: 'bd*', max_unavailable: 1                      | Pool db matches no minion
            tgt: 'db*', max_unavailable: '10%'                  | would never let a member start: with 3 minions, max_unavailable 10% leaves no room
            tgt: 'db*', min_available: 3                        | would never let a member start
            tgt: 'db*', max_unavailable: 3                      | Pool db protects nothing
            tgt: 'db*', max_unavailable: 1, group_by: 'clutser' | No member of pool db has the grain clutser
            tgt: 'db*', max_unavailable: 1, healthy: 'mistyped' | db1 answers the health check with an error (exit code 127)
            """)
    void whatOnlyTheMembersCanShowIsWarnedOfAsItIsStored(String fields, String warning) {
        JsonNode applied = api.post(
                        "/api/v1/apply",
                        Map.of("documents", List.of(Json.fields("kind: 'pool', name: 'db', " + fields))))
                .expect(200);

        assertThat(applied.at("/items/0/warning").asString()).contains(warning);
        assertThat(put(fields).get("warning").asString()).contains(warning);
    }

    @Test
    void aSecretInTheCheckIsEncryptedMaskedAndKeptWhenThePoolIsSentBack() {
        JsonNode pool = put("tgt: 'db*', max_unavailable: 1, healthy: 'PGPASSWORD=hunter2 psql -c select'");
        assertThat(pool.has("warning")).isFalse();
        assertThat(states(pool)).containsExactly("available", "available", "available");
        assertThat(pool.get("healthy").asString()).isEqualTo("PGPASSWORD=******** psql -c select");
        assertThat(new Api(api.url(), Api.VIEWER).get(POOLS + "db").body()).doesNotContain("psql");
        assertThat(database.count("pool WHERE position('hunter2'::bytea IN definition) > 0"))
                .isZero();

        salt.calls.clear();
        api.send("PUT", POOLS + "db", Json.merged(Json.toMap(pool), Map.of("max_unavailable", 2)))
                .expect(200);

        assertThat(salt.callsOf("cmd.retcode"))
                .isNotEmpty()
                .allMatch(call -> call.toString().contains("hunter2"));
    }

    @Test
    void aHeldBatchIsToldInItsReasonTheChatThePoolAndTheMetrics() {
        put("tgt: 'db*', max_unavailable: 1, healthy: 'check'");
        ill.add("db3");
        String why = "Pool db may have 1 of 3 unavailable: db3 is not healthy (exit code 3).";

        String jid = submit("name: 'told', tgt: ['db1', 'db2']");

        Patience.until(() -> chat.stream().anyMatch(text -> text.contains(why)));
        assertThat(api.batch(jid).get("reason").asString()).isEqualTo(why);
        assertThat(api.rollout(jid).get("reason_code").asString()).isEqualTo("pool");
        assertThat(api.get(POOLS + "db").expect(200).at("/held_batches/0/jid").asString())
                .isEqualTo(jid);
        Patience.until(() -> Metrics.of(api).sum("pool_hold_seconds") >= 5);
        assertThat(Metrics.of(api).sum("batches_at_pool")).isOne();
        assertThat(ran).isEmpty();

        ill.clear();
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        Patience.until(() -> Metrics.of(api).sum("pool_hold_seconds") == 0);
    }

    @Test
    void aPreviewAsksAnewWarnsOfAFullPoolAndCountsItInItsForecast() {
        Map<String, Object> request =
                Json.fields("name: 'slow', tgt: 'db*', fun: 'app.slow', batch: 3, batch_delay: 0");
        api.finished(api.submit(request));
        double alone = api.post(Api.BATCHES + "/preview", request)
                .expect(200)
                .get("expected_seconds")
                .asDouble();
        put("tgt: 'db*', max_unavailable: 1, healthy: 'check'");
        ill.add("db2");

        JsonNode plan = api.post(Api.BATCHES + "/preview", request).expect(200);

        assertThat(Json.texts(plan.get("notes")))
                .anyMatch(note -> note.contains("db2 is not healthy (exit code 3). It is at its limit"));
        assertThat(plan.at("/pools/0/full").asBoolean()).isTrue();
        assertThat(plan.get("expected_seconds").asDouble()).isGreaterThanOrEqualTo(alone + 2 * 0.5);
    }

    @Test
    void clearingAndForgettingAreOnRecordAndOnlyForWhomTheyAreMeant() {
        put("tgt: 'db*', max_unavailable: 1");
        broken.add("db1 app.deploy");
        String jid = submit("tgt: ['db1', 'db2']");
        Patience.until(() -> api.batch(jid).path("reason").asString("").contains("db1 failed"));
        api.send("DELETE", POOLS + "db/members/db3", null).expect(409);
        api.post(POOLS + "db/members/web1/clear", null).expect(404);
        salt.with(master -> master.kill(master.minions.get("db3")));
        put("tgt: 'db*', max_unavailable: 1, description: 'Asked anew.'");
        api.post(POOLS + "db/members/db3/clear", null).expect(409);

        api.post(POOLS + "db/members/db1/clear", Map.of("comment", "Mended.")).expect(200);
        assertThat(ran).containsExactly("db1 app.deploy");
        JsonNode pool = api.send("DELETE", POOLS + "db/members/db3?comment=Scrapped.", null)
                .expect(200);

        assertThat(states(pool)).last().isEqualTo("forgotten");
        assertThat(api.finished(jid).at("/counts/succeeded").asInt()).isOne();
        assertThat(history())
                .startsWith("portal forgotten db3 Scrapped.", "portal cleared db1 Mended.", "portal stored - -");
        api.send("DELETE", POOLS + "db", null);
        assertThat(history()).startsWith("portal deleted - -");
    }

    @Test
    void onlyAnOperatorWithoutLimitsIgnoresPoolsAndARetryIsHeldAgain() {
        put("tgt: 'db*', max_unavailable: 1, healthy: 'check'");
        ill.add("db3");
        broken.add("db1 app.deploy");
        String urgent = "tgt: 'db1', fun: 'app.deploy', batch: 1, ignore_pools: 'A zero-day.'";
        new Api(api.url(), "team").post(Api.BATCHES, Json.fields(urgent)).expect(403);
        api.send("PUT", "/api/v1/templates/urgent", Map.of("request", Json.fields(urgent)))
                .expect(400);

        String jid = api.submit(urgent);
        api.ended(jid);

        assertThat(history()).startsWith("portal ignored - A zero-day.");
        assertThat(api.get(Api.BATCHES + "/" + jid + "/history").body()).contains("pools_ignored", "A zero-day.");
        api.awaitValue(api.steer(jid, "retry").expect(202).get("jid").asString(), "/reason_code", "pool");
        assertThat(ran).containsExactly("db1 app.deploy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "'false'", "'No'", "null"})
    void aNoIsNotTakenForAReasonToIgnorePools(String no) {
        Map<String, Object> request = Json.fields("tgt: '*', fun: 'a.b', batch: 1, ignore_pools: " + no);

        assertThat(BatchRequest.read(request)
                        .resolve(MasterProfile.USUAL)
                        .controls()
                        .ignorePools())
                .isNull();
    }

    @Test
    void aRollbackReachesTheBrokenMemberAndThenTheOthers() {
        put("tgt: 'db*', max_unavailable: 1");
        broken.add("db2 app.deploy");

        String jid = submit("max_failures: 0, on_failure: 'rollback', rollback: [{fun: 'app.undo'}]");

        assertThat(api.ended(jid).get("state").asString()).isEqualTo("rolled_back");
        assertThat(ran).containsExactly("db1 app.deploy", "db2 app.deploy", "db2 app.undo", "db1 app.undo");
    }

    @Test
    void aLaunchAndAGatewayCallAreHeldEvenBelowTheThreshold() {
        put("tgt: 'db*', max_unavailable: 1, healthy: 'check'");
        ill.add("db3");
        api.send("PUT", "/api/v1/templates/deploy", Json.fields("request: {tgt: 'db2', fun: 'app.deploy', batch: 1}"))
                .expect(200);
        var gateway = new Http("http://127.0.0.1:" + gatewayPort).with("Content-Type", "application/json");
        String token = gateway.post("/login", List.of(Map.of("password", SimulatedSaltApi.PASSWORD)))
                .expect(200)
                .at("/return/0/token")
                .asString();
        Function<String, Http.Answer> call = fields -> gateway.with("X-Auth-Token", token)
                .post(
                        "/",
                        List.of(Json.fields(
                                "client: 'local_async', tgt_type: 'list', fun: 'app.deploy', batch: 5, " + fields)));

        api.awaitValue(
                api.post("/api/v1/templates/deploy/launch", null)
                        .expect(202)
                        .get("jid")
                        .asString(),
                "/reason_code",
                "pool");
        api.awaitValue(
                call.apply("tgt: ['db1']").expect(200).at("/return/0/jid").asString(), "/reason_code", "pool");
        assertThat(call.apply("tgt: ['db1'], ignore_pools: true").status()).isEqualTo(403);
        String outsider =
                call.apply("tgt: ['web1']").expect(200).at("/return/0/jid").asString();

        api.get(Api.BATCHES + "/" + outsider).expect(404);
        Patience.until(() -> !ran.isEmpty());
        assertThat(ran).containsExactly("web1 app.deploy");
    }

    @Test
    void aPoolThatCannotBeReadHoldsEveryMinion() {
        put("tgt: 'db*', max_unavailable: 1");
        String flip =
                "UPDATE pool SET definition = set_byte(definition, 0, get_byte(definition, 0) # 1), version = version + 1";
        database.jdbc().sql(flip).update();

        String jid = submit("tgt: 'web1'");

        assertThat(api.awaitValue(jid, "/reason_code", "pool").get("reason").asString())
                .contains("Pool db cannot be read");
        database.jdbc().sql(flip).update();
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
    }
}
