package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Bus;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.lab.Venv;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The gateway in front of real, unpatched Salt. */
class GatewayIT {
    private static final String FORM = "application/x-www-form-urlencoded";

    private static Lab lab;
    private static TestDatabase database;
    private static ServiceProcess service;
    private static Api api;
    private static Http gateway;
    private static Http salt;

    @AutoClose
    private final Ledger ledger = new Ledger();

    @BeforeAll
    static void start() {
        lab = LabOptions.minions(4)
                .front(LabOptions.Front.TLS_PROXY)
                .set("api", "root_prefix: '/salt'")
                .set("users", "dbops: ['test.ping', {'db-*': ['lab.work']}]")
                .start();
        database = TestDatabase.create();
        int port = Scratch.port();
        var settings = Json.merged(lab.settings(), database.settings());
        settings.put("saltbatch.gateway.port", Integer.toString(port));
        settings.put("saltbatch.masters.default.delivery-grace", "20");
        settings.putAll(Map.of(
                "saltbatch.gateway.rules[0].fun",
                "file.touch",
                "saltbatch.gateway.rules[0].user",
                "adm*",
                "saltbatch.gateway.rules[0].request.approval",
                "true"));
        service = new ServiceProcess(settings).start();
        api = service.api();
        gateway = new Http("http://127.0.0.1:" + port + "/salt");
        salt = new Http(lab.url());
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            assertThat(service.log()).doesNotContain(Lab.PASSWORD);
            service.close();
            lab.close();
        }
    }

    private static Map<String, Object> as(String user, String fields) {
        return Json.merged(Lab.credentials(user), Json.fields(fields));
    }

    private static String jidOf(Http.Answer answer) {
        return answer.expect(200).at("/return/0/jid").asString();
    }

    private static String login(String user) {
        return gateway.post("/login", Lab.credentials(user))
                .expect(200)
                .at("/return/0/token")
                .asString();
    }

    @Test
    void uyunisCall() {
        try (var bus = new Bus(lab)) {
            var answer = gateway.post("/run", List.of(as("admin", """
                    client: 'local_async', tgt: ['web-00', 'db-01', 'gone-00'], tgt_type: 'list', fun: 'state.apply',
                    kwarg: {mods: ['working'], queue: true}, batch: '200', batch_delay: 1.0, timeout: 0,
                    batch_presence_ping_timeout: 4, batch_presence_ping_gather_job_timeout: 1,
                    metadata: {'suma-action-id': 4711, 'suma-action-chain': false, 'batch-mode': true}""")));
            String jid = jidOf(answer);
            assertThat(answer.json().at("/return/0").propertyNames()).containsExactly("jid", "minions");
            assertThat(Json.texts(answer.json().at("/return/0/minions")))
                    .containsExactlyInAnyOrder("web-00", "db-01", "gone-00");

            assertThat(api.finished(jid).get("created_by").asString()).isEqualTo("admin");
            bus.awaitDone(jid);
            assertThat(bus.tagged("salt/batch/" + jid + "/start"))
                    .singleElement()
                    .satisfies(start -> {
                        assertThat(Json.texts(start.get("down_minions"))).containsExactly("gone-00");
                        assertThat(start.at("/metadata/suma-action-id").asInt()).isEqualTo(4711);
                    });
            assertThat(bus.tagged("salt/job/" + jid + "/ret/.*"))
                    .hasSize(2)
                    .allMatch(event -> event.at("/metadata/suma-action-id").asInt() == 4711);
            Map<String, Set<Boolean>> carriesMetadata = bus.tagged("salt/job/\\d+/ret/.*").stream()
                    .collect(Collectors.groupingBy(
                            event -> event.get("fun").asString(),
                            Collectors.mapping(event -> event.has("metadata"), Collectors.toSet())));
            assertThat(carriesMetadata).containsEntry("saltutil.find_job", Set.of(false));
            assertThat(carriesMetadata.get("test.ping")).contains(true);
            assertThat(database.count("batch WHERE credentials IS NOT NULL AND jid = '" + jid + "'"))
                    .isZero();
        }
    }

    @Test
    void pepper() {
        Path pepper = Tools.orSkip(() -> Venv.with("pepper", "salt-pepper==0.7.6", "setuptools<81"))
                .resolve("pepper");
        var environment = Map.of(
                "SALTAPI_URL",
                gateway.url(),
                "SALTAPI_USER",
                "admin",
                "SALTAPI_PASS",
                Lab.PASSWORD,
                "SALTAPI_EAUTH",
                "sharedsecret",
                "PYTHONWARNINGS",
                "ignore",
                "HOME",
                Scratch.folder().toString(),
                "no_proxy",
                "127.0.0.1");
        Function<String, JsonNode> run = arguments -> {
            Shell.Result result = Shell.run(
                    environment,
                    Stream.concat(Stream.of(pepper), Stream.of(arguments.split(" ", -1)))
                            .toArray());
            assertThat(result.exitCode()).as(result.output()).isZero();
            return Json.strict(result.output()).get("return");
        };

        assertThat(run.apply("web-00 test.echo hi").at("/0/web-00/ret").asString())
                .isEqualTo("hi");
        assertThat(run.apply("--client runner test.arg x=1").findValue("kwargs"))
                .isEqualTo(Json.tree("{x: 1}"));
        assertThat(run.apply("--client local_batch --batch 1 web-* lab.work ledger=" + ledger.path() + " median=0.3"))
                .isEqualTo(Json.tree("[{'web-00': 'xx'}, {'web-02': 'xx'}]"));
        assertThat(ledger.peak()).isOne();
        assertThat(api.get(Api.BATCHES + "?limit=1")
                        .json()
                        .at("/items/0/created_by")
                        .asString())
                .isEqualTo("admin");
    }

    static Stream<Object[]> sameAnswers() {
        String json = "application/json";
        Function<String, String> one = fields -> Json.write(List.of(as("admin", fields)));
        String echo = "client: 'local', tgt: 'web-00', fun: 'test.echo', arg: ['é'], timeout: 60";
        String form = "username=admin&password=" + Lab.PASSWORD
                + "&eauth=sharedsecret&tgt=web-00&timeout=60&fun=test.echo&arg=007";
        String batched = "client: 'local_async', batch: 1, fun: 'test.echo', arg: ['x'], ";
        return Stream.of(
                new Object[] {"GET", "/", null, json, json, 200},
                new Object[] {"GET", "/minions", null, json, json, 401},
                new Object[] {"GET", "/events", null, json, "text/event-stream", 401},
                new Object[] {"GET", "/no/such/path?x=%20", null, json, json, 404},
                new Object[] {"DELETE", "/run", null, json, json, 405},
                new Object[] {"POST", "/run", one.apply(echo), json, json, 200},
                new Object[] {"POST", "/run", one.apply(echo), json, "application/x-yaml", 200},
                new Object[] {"POST", "/run", one.apply("client: 'nope'"), json, json, 400},
                new Object[] {"POST", "/run", "{oops", json, json, 400},
                new Object[] {
                    "POST",
                    "/login",
                    "{\"username\": \"admin\", \"password\": \"no\", \"eauth\": \"sharedsecret\"}",
                    json,
                    json,
                    401
                },
                new Object[] {"POST", "/run", one.apply(batched + "tgt: 'nobody'"), json, json, 200},
                new Object[] {"POST", "/run", one.apply(batched + "tgt: '*', password: 'wrong'"), json, json, 401},
                new Object[] {"POST", "/run", one.apply(batched + "tgt: [], tgt_type: 'list'"), json, json, 200},
                new Object[] {
                    "POST", "/run", one.apply(batched + "tgt: [], tgt_type: 'list', password: 'wrong'"), json, json, 401
                },
                new Object[] {"POST", "/run", one.apply(batched + "tgt: 'nobody', batch: ''"), json, json, 200},
                new Object[] {"POST", "/run", one.apply(batched + "tgt: 'nobody', batch: false"), json, json, 200},
                new Object[] {
                    "POST",
                    "/run",
                    one.apply(
                            echo
                                    + ", client: 'local_batch', batch: '200%', failhard: 1, kwarg: [], tgt: ['web-00', 'or', 'nobody'], tgt_type: 'compound'"),
                    json,
                    json,
                    200
                },
                new Object[] {
                    "POST",
                    "/run",
                    form.replace("&timeout=60", "").replace("007", "%25Y") + "&client=local_batch&batch=1",
                    FORM,
                    json,
                    200
                },
                new Object[] {"POST", "/", one.apply(batched + "tgt: '*'"), json, json, 401},
                new Object[] {
                    "POST", "/run", Json.write(as("admin", echo + ", arg: 'x', client: 'local_batch'")), json, json, 200
                },
                new Object[] {
                    "POST",
                    "/run",
                    one.apply(echo + ", client: 'local_batch'"),
                    "application/x-yaml",
                    "application/x-yaml",
                    200
                },
                new Object[] {
                    "POST", "/run", form.replace("&timeout=60", "") + "&client=local_batch&batch=1", FORM, json, 200
                },
                new Object[] {
                    "POST",
                    "/run",
                    Json.write(List.of(
                            as("admin", echo + ", arg: [1]"),
                            as("admin", echo + ", arg: [2], client: 'local_batch'"),
                            as("admin", echo + ", arg: [3]"))),
                    json,
                    json,
                    200
                });
    }

    @ParameterizedTest(name = "[{index}] {0} {1}")
    @MethodSource("sameAnswers")
    void theGatewayAnswersAsSaltApiDoes(
            String method, String path, String body, String contentType, String accept, int status) {
        Function<Http, List<Object>> ask = server -> {
            var answer = server.with("Content-Type", contentType)
                    .with("Accept", accept)
                    .send(method, path, body);
            // Python's YAML writer escapes what is not ASCII, or not, by version.
            return List.of(
                    answer.status(),
                    answer.header("Content-Type"),
                    String.valueOf(answer.header("Access-Control-Allow-Origin")),
                    accept.contains("yaml") ? Json.yaml(answer.body()) : answer.body());
        };

        assertThat(ask.apply(gateway)).startsWith(status).isEqualTo(ask.apply(salt));
    }

    @Test
    void rawResultsAndFailhardAreAsInSalt() {
        JsonNode items = gateway.post(
                        "/run",
                        as(
                                "admin",
                                "client: 'local_batch', tgt: 'web-*', batch: 1, raw: true, failhard: true,"
                                        + ledger.work("median: 0, fail: ['web-00']")))
                .expect(200)
                .get("return");

        assertThat(items).singleElement().satisfies(item -> {
            assertThat(item.get("tag").asString()).matches("salt/job/\\d{20}/ret/web-00");
            assertThat(Json.toMap(item.get("data")))
                    .containsAllEntriesOf(Json.fields("id: 'web-00', return: 'xx', retcode: 1"));
        });
        assertThat(ledger.started()).containsExactly("web-00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            pinger | tgt: 'web-*'                    | 401 | 0
            pinger | tgt: 'web-*', fun: 'test.ping', job_timeout: 5 | 401 | 0
            pinger | tgt: 'web-*', fun: 'test.ping', group_by: 'rack' | 401 | 0
            webops | tgt: 'web-*'                    | 200 | 2
            webops | tgt: ['web-00', 'db-01'], tgt_type: 'list' | 401 | 0
            webops | tgt: '*'                        | 401 | 0
            admin  | tgt: 'web-*', password: 'wrong' | 401 | 0
            admin  | tgt: 'web-*', batch: 0          | 400 | 0
            admin  | tgt: 'web-*', batch: '-1'       | 400 | 0
            admin  | tgt: 'web-*', batch: 'abc'      | 400 | 0
            admin  | tgt: 'web-*', jid: '20300101000000000000' | 400 | 0
            """)
    void aCallerRunsWhatSaltAllowsAndARefusedCallLeavesNothing(String user, String fields, int status, int runs) {
        int before = database.count("batch");

        var answer = gateway.post(
                "/run",
                as(
                        user,
                        "client: 'local_async', batch: 1, batch_delay: 0, " + ledger.work("median: 0") + ", "
                                + fields));

        assertThat(answer.status()).isEqualTo(status);
        if (status == 200) {
            assertThat(api.finished(jidOf(answer)).get("created_by").asString()).isEqualTo(user);
        }
        assertThat(database.count("batch") - before).isEqualTo(status == 200 ? 1 : 0);
        assertThat(ledger.started()).hasSize(runs);
    }

    @Test
    void aRawItemHasSaltsFields() {
        var call = as(
                "admin", "client: 'local_batch', tgt: 'web-00', raw: 1, timeout: 60, fun: 'test.kwarg', kwarg: {k: 1}");
        Function<Http, Map<String, Object>> fields = server -> {
            Map<String, Object> data =
                    Json.toMap(server.post("/run", call).expect(200).at("/return/0/data"));
            Stream.of("jid", "_stamp", "ts", "return")
                    .forEach(varying -> data.computeIfPresent(varying, (key, value) -> value.getClass()));
            return data;
        };
        assertThat(fields.apply(gateway))
                .containsKeys("fun_args", "user", "_stamp")
                .isEqualTo(fields.apply(salt));
    }

    @Test
    void aCallersRightsCoverTheExecutorAndEveryCondition() {
        String steps = "client: 'local_async', tgt: 'web-00', batch: 1, steps: [{" + ledger.work("median: 0") + "}, {"
                + ledger.work("median: 0") + ", ";
        String jid = jidOf(gateway.post("/run", as("webops", steps + "run_on: 'db-01'}]")));

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/refused");
        assertThat(gateway.post("/run", as("dbops", steps.replace("web-00", "db-01") + "onlyif: 'true'}]"))
                        .status())
                .isEqualTo(401);
        assertThat(ledger.started()).isEmpty();
    }

    @Test
    void onceAMinionHasRunARefusalIsNoError() {
        var call = as(
                "dbops",
                "client: 'local_batch', tgt: ['db-01', 'web-00'], tgt_type: 'list', batch: 1, "
                        + ledger.work("median: 0"));
        assertThat(gateway.post("/run", call).expect(200).get("return")).isEqualTo(Json.tree("[{'db-01': 'xx'}]"));
    }

    @Test
    void aPostToMinionsIsBatchedWithOrWithoutThePrefix() {
        Http session = new Http(gateway.url().replace("/salt", "")).with("X-Auth-Token", login("admin"));
        JsonNode reply = session.post(
                        "/minions",
                        List.of(Json.fields("tgt: 'web-*', batch: 1, batch_delay: 0, " + ledger.work("median: 0.5"))))
                .expect(202);

        String jid = reply.at("/return/0/jid").asString();
        assertThat(reply.at("/_links/jobs/0/href").asString()).isEqualTo("/jobs/" + jid);
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ledger.peak()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"admin, true", "saltbatch, false"})
    void aRuleForCertainUsersCountsWithTheirTokenToo(String user, boolean isRuled) {
        Path made = Scratch.folder().resolve("made");
        String jid = jidOf(gateway.with("X-Auth-Token", login(user))
                .post(
                        "/",
                        List.of(Json.fields("client: 'local_async', tgt: 'web-00', batch: 1, fun: 'file.touch', arg: ['"
                                + made + "']"))));

        if (isRuled) {
            api.awaitValue(jid, "/reason_code", "awaiting_approval");
            assertThat(made).doesNotExist();
            api.steer(jid, "approve");
        }

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(made).exists();
    }

    @Test
    void aUserWhoMayOnlyPingMayPingInBatches() {
        assertThat(gateway.post("/run", as("pinger", "client: 'local_batch', tgt: 'db-01', fun: 'test.ping'"))
                        .body())
                .isEqualTo("{\"return\": [{\"db-01\": true}]}");
    }

    @Test
    void aDeadSessionPausesItsBatchUntilItsUserResumesIt() {
        Http session = gateway.with("Cookie", "session_id=" + login("webops"));
        String jid = jidOf(session.post(
                "/",
                Json.fields("client: 'local_async', tgt: 'web-*', batch: 1, "
                        + ledger.work("median: 0, gated: ['web-00'], fail: ['web-02']"))));
        ledger.awaitStarts(1);
        assertThat(database.count("batch WHERE credentials IS NOT NULL AND jid = '" + jid + "'"))
                .isOne();
        session.post("/logout", null).expect(200);
        ledger.openGate();
        api.awaitValue(jid, "/reason_code", "credentials_expired");
        String path = Api.BATCHES + "/" + jid;

        api.steer(jid, "resume").expect(409);
        api.post(path + "/resume", Map.of("credentials", Lab.credentials("admin")))
                .expect(409);
        api.post(path + "/resume", Map.of("credentials", Lab.credentials("webops")));
        api.finished(jid);
        api.steer(jid, "retry").expect(409);
        Shell.Result retry = Shell.run(
                Map.of(
                        "SALTBATCH_URL",
                        api.url(),
                        "SALTBATCH_TOKEN",
                        Api.OPERATOR,
                        "SALTBATCH_SALT_PASSWORD",
                        Lab.PASSWORD),
                "bin/saltbatch",
                "retry",
                jid,
                "--username",
                "webops",
                "--eauth",
                "sharedsecret");
        assertThat(retry.output()).contains("web-02: failed");

        assertThat(ledger.started()).containsExactly("web-00", "web-02", "web-02");
    }

    @Test
    void aDryRunIsRepeatedForRealOnlyAsItsSaltUser() {
        String dry = jidOf(
                gateway.with("Cookie", "session_id=" + login("admin"))
                        .post(
                                "/",
                                Json.fields(
                                        "client: 'local_async', tgt: 'web-00', batch: 1, fun: 'state.apply', arg: ['working', 'test=True']")));
        String path = "/api/v1/rollouts/" + dry;
        api.get(path + "?wait=finished").expect(200);

        assertThat(api.post(path + "/for-real", null).expect(409).toString()).contains("runs as the Salt user admin");
        api.post(path + "/for-real", Map.of("credentials", Lab.credentials("webops")))
                .expect(409);
        JsonNode real = api.post(path + "/for-real?wait=finished", Map.of("credentials", Lab.credentials("admin")))
                .expect(202);

        assertThat(real.asObject().retain("state", "dry_run", "created_by"))
                .isEqualTo(Json.tree("{state: 'succeeded', dry_run: false, created_by: 'admin'}"));
    }

    @Test
    void bothEventStreamsPassThrough() throws Exception {
        String token = login("admin");
        List<String> frames = new CopyOnWriteArrayList<>();
        var socket = HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(URI.create(gateway.url().replace("http", "ws") + "/ws/" + token), new WebSocket.Listener() {
                    @Override
                    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
                        frames.add(text.toString());
                        from.request(1);
                        return null;
                    }
                })
                .get();
        socket.sendText("websocket client ready", true).get();
        try (Stream<String> lines = gateway.with("X-Auth-Token", token).lines("/events")) {
            Patience.until(() -> {
                gateway.with("X-Auth-Token", token)
                        .post("/hook/passed/through", Map.of("a", 1))
                        .expect(200);
                return String.join("", frames).contains("salt/netapi/hook/passed/through");
            });

            assertThat(lines.anyMatch("tag: salt/netapi/hook/passed/through"::equals))
                    .isTrue();
        }
        socket.abort();
    }

    @Test
    @Tag("matrix")
    void aCallerThatHangsUpTheMasterKilledAndTheServiceKilledStopNothing() throws IOException {
        String body = Json.write(as(
                "admin",
                "client: 'local_batch', tgt: '[wd]*', batch: 1, timeout: 2, gather_job_timeout: 5, "
                        + ledger.work("median: 0, gated: ['db-01'], slow: {'web-00': 2}")));
        try (var caller = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(gateway.url()).getPort())) {
            caller.getOutputStream()
                    .write(("POST /run HTTP/1.1\r\nHost: gateway\r\nContent-Type: application/json\r\nContent-Length: "
                                    + body.length() + "\r\n\r\n" + body)
                            .getBytes(UTF_8));
            ledger.awaitStarts(1);
        }
        String jid = api.get(Api.BATCHES + "?limit=1").json().at("/items/0/jid").asString();

        lab.kill("master");
        lab.start("master");
        lab.awaitAnswer("db-01");
        ledger.openGate();
        ledger.awaitStarts(3);
        service.kill();
        service.start();

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ledger.started()).containsExactly("db-01", "db-03", "web-00", "web-02");
    }
}
