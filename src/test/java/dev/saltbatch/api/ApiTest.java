package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.lab.Venv;
import dev.saltbatch.request.BatchRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The REST API, on real PostgreSQL and a simulated fleet. */
class ApiTest {
    private static final String JOB = "tgt: 'web*', fun: 'cmd.run', arg: ['secret-argument'], batch: 2, batch_delay: 0";
    private static final List<String> FLEET = List.of("web1", "web2", "web3", "odd name+é%;");

    private static TestDatabase database;
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;

    @BeforeAll
    static void start() {
        database = TestDatabase.create();
        salt = new SimulatedSaltApi(FLEET);
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                job.fun().equals("test.sleep") ? 3_600_000 : 0, "secret-return", minion.equals("web3") ? 1 : 0));
        var settings = salt.settings("default");
        settings.putAll(Map.of(
                "saltbatch.masters.away.url",
                "http://127.0.0.1:" + Scratch.port(),
                "saltbatch.masters.away.username",
                "u",
                "saltbatch.masters.away.password",
                "p",
                "saltbatch.limits.request-bytes",
                "100000",
                "saltbatch.limits.list-names",
                "5",
                "springdoc.api-docs.enabled",
                "true"));
        service = new ServiceInJvm(database, settings);
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    @Test
    void submittingAnswersWithTheBatchAndItsAddress() {
        var answer = api.post(
                Api.BATCHES + "?wait=finished", Json.fields(JOB + ", name: 'patch', metadata: {ticket: 'OPS-1'}"));

        JsonNode batch = answer.expect(202);
        assertThat(answer.header("Location"))
                .isEqualTo(Api.BATCHES + "/" + batch.get("jid").asString());
        assertThat(Json.toMap(batch)).containsAllEntriesOf(Json.fields("""
                state: 'failed', reason_code: 'minions_failed', window: 2, fun: 'cmd.run', tgt: 'web*', name: 'patch',
                master: 'default', metadata: {ticket: 'OPS-1'}, created_by: 'portal',
                counts: {targeted: 3, pinging: 0, queued: 0, running: 0, succeeded: 2, failed: 1, timed_out: 0, down: 0, skipped: 0}"""));
        assertThat(Instant.parse(batch.get("finished_at").asString()))
                .isAfter(Instant.parse(batch.get("started_at").asString()));
        assertThat(List.copyOf(salt.calls)).noneMatch(call -> call.has("batch"));
    }

    @Test
    void aBatchIsAcceptedWhileItsMasterIsAwayAndSaysWhyItWaits() {
        JsonNode batch = api.post(Api.BATCHES + "?wait=started&wait_timeout=0.2", Json.fields(JOB + ", master: 'away'"))
                .expect(202);
        String jid = batch.get("jid").asString();
        assertThat(batch.get("state").asString()).isEqualTo("pinging");

        api.awaitValue(jid, "/reason_code", "master_unreachable");
        api.steer(jid, "cancel");

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("cancelled/cancelled");
        assertThat(api.steer(jid, "cancel").expect(409).get("detail").asString())
                .contains("its state is cancelled");
    }

    @Test
    void aRunningBatchShowsOpenAttemptsAndWhyMinionsWait() {
        String jid = api.post(
                        Api.BATCHES + "?wait=started",
                        Json.fields(JOB + ", fun: 'test.sleep', batch: 1, exclusive: false"))
                .expect(202)
                .get("jid")
                .asString();

        Patience.until(() -> !salt.callsOf("test.sleep").isEmpty());
        assertThat(api.minion(jid, "web1").at("/attempts/0/jid").asString()).isEqualTo(jid);
        api.awaitOutcome(jid, "web2", "queued/window_full");
        api.steer(jid, "cancel");
        salt.with(master -> master.fire(new SimulatedMaster.Returned(
                master.cache.get(jid).recorded, "web1", new SimulatedMaster.Result(true, 0))));
        assertThat(api.finished(jid).at("/counts/skipped").asInt()).isEqualTo(2);
    }

    @Test
    void anIdempotencyKeyReturnsTheFirstBatchUnlessTheBodyDiffers() {
        Http keyed = api.with("Idempotency-Key", "once");
        String body = "{\"tgt\": \"web1\", \"fun\": \"cmd.run\", \"batch\": 1, \"timeout\": 1.50}";
        Set<String> jids = IntStream.range(0, 6)
                .parallel()
                .mapToObj(i ->
                        keyed.post(Api.BATCHES, body).expect(202).get("jid").asString())
                .collect(Collectors.toSet());

        assertThat(jids).hasSize(1);
        assertThat(keyed.post(Api.BATCHES, body.replace("web1", "web2"))
                        .expect(422)
                        .get("detail")
                        .asString())
                .contains(jids.iterator().next());
    }

    @Test
    void listsAreFilteredAndPaged() {
        List<String> jids = Stream.of("odd*", "*", "web1", "*")
                .map(tgt -> api.submit(JOB + ", fun: 'paged.job', tgt: '" + tgt + "'"))
                .toList();
        jids.forEach(api::finished);

        assertThat(all(Api.BATCHES + "?fun=paged.job&limit=3", "jid"))
                .containsExactly(jids.get(3), jids.get(2), jids.get(1), jids.get(0));
        assertThat(all(Api.BATCHES + "?fun=paged.job&state=succeeded&minion=web1&master=default", "jid"))
                .containsExactly(jids.get(2));
        assertThat(all(Api.BATCHES + "?fun=paged&state=&cursor=", "jid")).isEmpty();
        String minions = Api.BATCHES + "/" + jids.get(1) + "/minions?limit=2";
        assertThat(all(minions, "id")).containsExactlyInAnyOrderElementsOf(FLEET);
        assertThat(all(minions + "&state=failed", "id")).containsExactly("web3");
        assertThat(Api.outcome(api.minion(jids.get(0), "odd name+é%;"))).isEqualTo("succeeded");
    }

    private static List<String> all(String path, String field) {
        var values = new ArrayList<String>();
        for (JsonNode page = api.get(path).expect(200);
                ;
                page = api.get(path + "&cursor=" + page.get("next").asString()).expect(200)) {
            page.get("items").forEach(item -> values.add(item.get(field).asString()));
            if (page.get("next").isNull()) {
                return values;
            }
        }
    }

    @Test
    void aViewerSeesProgressButNoArgumentsOrReturnsAndChangesNothing() {
        String jid = api.submit(JOB);
        api.finished(jid);
        var viewer = new Api(api.url(), Api.VIEWER);

        assertThat(api.minion(jid, "web1").get("return").asString()).isEqualTo("secret-return");
        assertThat(viewer.minion(jid, "web3").get("retcode").asInt()).isOne();
        assertThat(viewer.minion(jid, "web1") + " " + viewer.batch(jid)
                        + viewer.get(Api.BATCHES).body())
                .doesNotContain("secret-");
        viewer.post(Api.BATCHES, Json.fields(JOB)).expect(403);
        viewer.steer(jid, "cancel").expect(403);
    }

    @Test
    void onlyHealthIsOpenToAll() {
        var nobody = new Http(api.url());

        nobody.get("/actuator/health/liveness").expect(200);
        nobody.get("/actuator/health/readiness").expect(200);
        assertThat(Stream.of(Api.BATCHES, "/v3/api-docs", "/swagger-ui.html", "/actuator"))
                .allMatch(path -> nobody.get(path).status() == 401);
        new Api(api.url(), "wrong").get(Api.BATCHES).expect(401);
    }

    @Test
    void theApiPageOpensInABrowserAndDescribesEveryField() {
        var browser = new Http(api.url());
        assertThat(browser.get("/swagger-ui/index.html").header("WWW-Authenticate"))
                .startsWith("Basic");
        Http signedIn = browser.with(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString(("me:" + Api.VIEWER).getBytes(UTF_8)));

        assertThat(signedIn.get("/swagger-ui/index.html").body()).contains("swagger-ui-bundle.js");
        assertThat(signedIn.get("/swagger-ui/swagger-initializer.js").body()).contains("/v3/api-docs");
        JsonNode schemas = api.get("/v3/api-docs").expect(200).at("/components/schemas");
        assertThat(schemas.at("/BatchRequest/properties").propertyNames())
                .containsExactlyInAnyOrderElementsOf(BatchRequest.FIELDS);
        assertThat(schemas.at("/Batch/properties").propertyNames())
                .containsExactlyInAnyOrderElementsOf(api.batch(api.submit(JOB)).propertyNames());
    }

    /** Programs are written against that file. Add to it, and take nothing out. */
    @Test
    void theOpenApiDocumentIsTheCommittedOne() {
        var served = api.get("/v3/api-docs/generated").expect(200).asObject().without("servers");
        Path fresh = Scratch.write(Path.of("target/openapi.json"), served.toPrettyString() + "\n");

        assertThat(served.equals(api.get("/v3/api-docs").expect(200)))
                .as("The API has changed. If no client breaks: cp %s src/main/resources/", fresh)
                .isTrue();
    }

    @Test
    void aGeneratedClientWorksAndEveryAnswerFitsTheDocument() {
        Path tools = Tools.orSkip(() -> Venv.with("client", "openapi-python-client==0.29.1", "jsonschema"));
        Path folder = Scratch.folder();
        Path document = Scratch.write(
                folder.resolve("openapi.json"), api.get("/v3/api-docs").body());
        Shell.Result generated = Shell.run(
                Map.of("PATH", tools + ":" + System.getenv("PATH")),
                tools.resolve("openapi-python-client"),
                "generate",
                "--fail-on-warning",
                "--meta",
                "none",
                "--path",
                document,
                "--output-path",
                folder.resolve("saltbatch_client"));
        assertThat(generated.exitCode()).as(generated.output()).isZero();

        assertThat(Shell.run(
                                Map.of("PYTHONPATH", folder.toString()),
                                tools.resolve("python"),
                                Lab.SOURCE.resolve("generated_client.py"),
                                api.url(),
                                Api.OPERATOR,
                                document)
                        .output())
                .isEqualTo("""
          ended failed state.apply
          order ['web1', 'web2', 'web3']
          minions 3
          attempts 1
          groups [2, 1]
          like ['web1', 'web2']
          arg ['nginx']
          retry of it True
          listed 1 2
          then cancelled
          comment lunch
          refused batch
          rollout failed ['web2', 'web3'] ['first', 'retry']
          standings ['done', 'failed']
          named True
          lines of both 2
          machines ['web1', 'web2', 'web3']
          runs ['retry', 'first']
          then cancelled
          """);
    }

    @Test
    void aPreviewPingsAndLeavesNothingBehind() {
        salt.with(master -> Stream.of("web1", "web3")
                .forEach(name -> master.minions.get(name).grains.put("rack", "r1")));

        JsonNode plan = api.post(
                        Api.BATCHES + "/preview",
                        Json.fields(
                                "tgt: ['web3', 'web2', 'web1', 'typo'], fun: 'previewed.job', order: 'given',"
                                        + "batch: [1, '100%'], group_by: 'rack', groups_in_turn: true, not_before: '2999-01-01T00:00:00Z'"))
                .expect(200);

        assertThat(plan).isEqualTo(Json.tree("""
        {order: ['web3', 'web1', 'web2'], down: ['typo'], outside_subset: [], max_failures: 0, expected_seconds: null,
         stages: [{window: 1, minions: ['web3']}, {window: 3, minions: ['web1', 'web2']}],
         groups: [{name: 'r1', minions: ['web3', 'web1']}, {name: null, minions: ['web2']}],
         notes: ['Minions without the group_by grain form one group: 1 of 3.'], minion_steps: [], windows: [], windows_needed: null, gates: [], pools: [], phases: []}"""));
        assertThat(salt.callsOf("previewed.job")).isEmpty();
        assertThat(database.count("batch WHERE fun = 'previewed.job'")).isZero();
        assertThat(api.post(Api.BATCHES + "/preview?wait_timeout=3600", Json.fields(JOB + ", master: 'away'"))
                        .expect(502)
                        .get("detail")
                        .asString())
                .contains("Master away cannot be asked");
    }

    @Test
    void earlierSuccessesOfTheSameNameOrElseFunctionsGiveTheOrderAndTheTime() {
        String job = "tgt: 'web*', fun: 'timed.job', batch: 3, batch_delay: 0, ";
        BiConsumer<String, Integer> ran = (name, web2Seconds) -> {
            String jid = api.submit(job + "name: '" + name + "'");
            api.finished(jid);
            database.jdbc()
                    .sql(
                            "UPDATE minion SET started_at = finished_at - interval '1 s' * CASE id WHEN 'web2' THEN ? ELSE 20 END WHERE batch = ?")
                    .params(web2Seconds, jid)
                    .update();
        };
        Function<String, JsonNode> preview = name -> api.post(
                        Api.BATCHES + "/preview",
                        Json.fields(job + "order: 'slowest_first', batch: 1, name: '" + name + "'"))
                .expect(200);
        List.of(900, 900, 30, 40, 500).forEach(seconds -> ran.accept("kernel", seconds));
        ran.accept("kernel", 1);
        database.jdbc()
                .sql(
                        "UPDATE minion SET reason_code = 'passed_over', reason = CASE batch WHEN (SELECT max(jid) FROM batch WHERE name = 'kernel') THEN ? ELSE 'Its last step was passed over.' END"
                                + " WHERE state = 'succeeded' AND batch IN (SELECT jid FROM batch WHERE name = 'kernel')")
                .param(Reason.UNCHANGED.text())
                .update();
        List.of(5, 5).forEach(seconds -> ran.accept("config", seconds));
        IntStream.range(0, 3)
                .forEach(time -> api.finished(
                        api.submit("tgt: 'web*', fun: 'state.test', batch: 3, batch_delay: 0, name: 'kernel'")));

        assertThat(Json.toMap(preview.apply("kernel")))
                .containsAllEntriesOf(
                        Json.fields(
                                "order: ['web3', 'web2', 'web1'], expected_seconds: 90.0, notes: ['Minions with no earlier run to go by: 1 of 3.']"));
        assertThat(Json.texts(preview.apply("new name").get("order"))).containsExactly("web3", "web1", "web2");
        String jid = api.submit(job + "order: 'slowest_first', batch: 1, name: 'kernel'");
        api.finished(jid);
        assertThat(salt.callsOf("timed.job"))
                .filteredOn(call -> call.get("jid").asString().equals(jid))
                .extracting(call -> call.at("/tgt/0").asString())
                .containsExactly("web3", "web2", "web1");
    }

    @Test
    void steeringIsRefusedWhereTheStateForbidsItAndIsRecorded() {
        String jid = api.submit(JOB + ", not_before: '2999-01-01T00:00:00Z'");
        String path = Api.BATCHES + "/" + jid;
        api.steer(jid, "resume").expect(409);
        api.steer(jid, "retry").expect(409);
        assertThat(api.send("PATCH", path, Json.fields("fun: 'a.b'"))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("cannot be changed");
        assertThat(api.post(path + "/cancel", Json.fields("kill: true"))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("?kill=true");

        api.steer(jid, "pause");
        api.awaitValue(jid, "/state", "paused");
        api.send("PATCH", path, Json.fields("batch: '50%', batch_wait: 0.5"));
        api.steer(jid, "resume");
        api.awaitValue(jid, "/reason_code", "not_before");
        api.steer(jid, "cancel");
        api.finished(jid);

        assertThat(api.get(path + "/history").expect(200).get("items"))
                .extracting(line ->
                        line.get("kind").asString() + " " + line.get("by").asString("-"))
                .containsExactly(
                        "submitted portal",
                        "paused portal",
                        "changed portal",
                        "resumed portal",
                        "cancelled portal",
                        "finished -");
    }

    static Stream<Object[]> badBodies() {
        String job = "\"fun\": \"never.sent\", \"tgt\": \"*\"";
        return Stream.of(
                new Object[] {"{" + job + ", \"batch\": \"0\"}", 400, "batch: \"0\" would never start a minion."},
                new Object[] {"{" + job + "}", 400, "batch: is missing."},
                new Object[] {"{" + job + ", \"batch\": 1, \"metdata\": {}}", 400, "Did you mean \"metadata\"?"},
                new Object[] {"{" + job + ", \"batch\": 1, \"master\": \"x\"}", 400, "Give one of: away, default."},
                new Object[] {"{" + job + ", \"batch\": 1, \"batch\": 99}", 400, "\"batch\" is given a second time"},
                new Object[] {"{" + job + ",\n \"arg\": hunter2}", 400, "not valid JSON at line 2"},
                new Object[] {"{" + job + ", \"batch\": 1} {}", 400, "not valid JSON"},
                new Object[] {"[{" + job + "}]", 400, "not a JSON object"},
                new Object[] {
                    "{" + job + ", \"batch\": 1, \"arg\": [\"hunter2\\ud800\"]}",
                    400,
                    "arg: it has half of a surrogate pair"
                },
                new Object[] {
                    "{\"batch\": 1, \"steps\": [{\"tgt\": 1}], \"tgt\": \"*\"}",
                    400,
                    "steps[0].tgt: no such field. Here there are: fun, arg"
                },
                new Object[] {"", 400, "tgt: is missing."},
                new Object[] {"{\"fun\": \"never.sent\", \"batch\": 1, \"tgt\": [1,2,3,4,5,6]}", 400, "limit of 5"},
                new Object[] {
                    "{" + job + ", \"arg\": " + "[".repeat(100) + "]".repeat(100) + "}", 400, "deeper than 100"
                },
                new Object[] {"{" + job + ", \"arg\": \"" + "x".repeat(100_000) + "\"}", 413, "larger than 100000 bytes"
                });
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("badBodies")
    void aBadBodyGetsAClearProblemAndIsNeitherStoredNorSent(String body, int status, String detail) {
        var answer = api.post(Api.BATCHES, body);

        assertThat(answer.expect(status).get("detail").asString())
                .contains(detail)
                .doesNotContain("hunter2");
        assertThat(answer.header("Content-Type")).startsWith("application/problem+json");
        assertThat(database.count("batch WHERE fun = 'never.sent'")).isZero();
        assertThat(salt.callsOf("never.sent")).isEmpty();
    }

    @Test
    void aRefusalArrivesThoughTheBodyWasNeverRead() {
        String large = "x".repeat(4_000_000);
        for (int round = 0; round < 10; round++) {
            api.post(Api.BATCHES, large).expect(413);
            new Api(api.url(), "wrong").post(Api.BATCHES, large).expect(401);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ?stat=failed            | 400 | Did you mean "state"?
            ?state=done             | 400 | state: "done" is not known.
            ?limit=1001             | 400 | from 1 to 1000
            ?cursor=zz              | 400 | cursor: "zz"
            ?minion=a%00b           | 400 | minion:
            /12345?wait=soon        | 400 | wait: "soon"
            /12345                  | 404 | There is no batch "12345".
            /20200101000000000000/minions | 404 | There is no batch
            /20200101000000000000/events  | 404 | There is no batch
            /1/nothing                    | 404 | There is no such route
            """)
    void aBadQueryGetsAClearProblem(String query, int status, String detail) {
        var answer = api.with("Accept", query.endsWith("events") ? "text/event-stream" : "*/*")
                .get(Api.BATCHES + query);

        assertThat(answer.expect(status).get("detail").asString()).contains(detail);
        assertThat(answer.header("Content-Type")).startsWith("application/problem+json");
    }

    @Test
    void aBodyWithAByteOrderMarkSentAsAFormIsAccepted() {
        String body = "\uFEFF" + Json.write(Json.fields(JOB + ", metadata: {nul: 'a\\u0000b'}"));

        JsonNode batch = api.with("Content-Type", "application/x-www-form-urlencoded")
                .post(Api.BATCHES, body)
                .expect(202);

        assertThat(batch.at("/metadata/nul").asString()).isEqualTo("a\0b");
    }

    @Test
    void aSecondClickOnRetryShowsTheRetryThatIsUnderWay() {
        String jid = api.submit(JOB + ", not_before: '2999-01-01T00:00:00+0100', tgt: ['web1']");
        api.steer(jid, "cancel");
        api.finished(jid);

        String retry = api.steer(jid, "retry").expect(202).get("jid").asString();
        assertThat(api.steer(jid, "retry").expect(202).get("jid").asString()).isEqualTo(retry);
        assertThat(api.awaitValue(retry, "/reason_code", "not_before")
                        .get("reason")
                        .asString())
                .contains("2998-12-31T23:00:00Z");
        api.steer(retry, "cancel");
    }
}
