package dev.saltbatch.salt.api;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The service on real PostgreSQL, against salt-apis that misbehave. Each test has a master of its own. */
class FaultsTest {
    private static final String SECRET = "hunter2-argument";
    private static final List<String> MASTERS = List.of(
            "restart",
            "sse",
            "deaf",
            "delivered",
            "lost",
            "nocache",
            "odd-websocket",
            "odd-sse",
            "garbled",
            "database",
            "poison",
            "slowcache",
            "locked",
            "capped",
            "twins",
            "roster",
            "newer");
    private static final Map<String, SimulatedSaltApi> SALT = new HashMap<>();

    private static final ch.qos.logback.classic.Logger ROOT =
            (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT");
    private static final ListAppender<ILoggingEvent> LOG = new ListAppender<>();

    private static TestDatabase database;
    private static TcpProxy toDatabase;
    private static ServiceInJvm service;
    private static Api api;

    private final List<String> starts = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void start() {
        database = TestDatabase.create();
        toDatabase = new TcpProxy(database.port());
        var settings = new HashMap<String, String>();
        for (String name : MASTERS) {
            var salt = new SimulatedSaltApi(List.of("m1", "m2", "m3", "m4", "m5"));
            salt.hasWebsocket = !name.endsWith("sse");
            SALT.put(name, salt);
            settings.putAll(salt.settings(name));
            settings.put("saltbatch.masters." + name + ".delivery-grace", "2");
            settings.put("saltbatch.masters." + name + ".deaf-after", "1");
        }
        settings.put("saltbatch.masters.capped.max-publishes-per-second", "0.1");
        settings.put("saltbatch.masters.locked.password", "wrong-password");
        service = new ServiceInJvm(database.via(toDatabase.port()), settings);
        api = service.api();
        LOG.start();
        ROOT.addAppender(LOG);
    }

    @AfterAll
    static void stop() throws IOException {
        service.close();
        toDatabase.close();
        SALT.values().forEach(SimulatedSaltApi::close);
        ROOT.detachAppender(LOG);
        assertThat(logged())
                .contains("No longer running the batches")
                .doesNotContain(SECRET, SimulatedSaltApi.PASSWORD, "wrong-password", Api.OPERATOR, "/ws/");
    }

    private static String logged() {
        synchronized (LOG) { // the appender's own lock
            return LOG.list.stream()
                    .map(line -> line.getFormattedMessage() + ThrowableProxyUtil.asString(line.getThrowableProxy()))
                    .collect(Collectors.joining("\n"));
        }
    }

    private String run(String master, Function<String, SimulatedMaster.Work> work) {
        SALT.get(master)
                .with(salt -> salt.work = (job, minion) -> {
                    starts.add(minion);
                    return work.apply(minion);
                });
        return api.submit(
                "master: '" + master + "', tgt: '*', fun: 'cmd.run', arg: ['" + SECRET + "'], batch: 2, batch_delay: 0,"
                        + "timeout: 0.5, gather_job_timeout: 0.5, lost_after: 5, batch_presence_ping_timeout: 30");
    }

    private String run(String master) {
        return run(master, minion -> SimulatedMaster.Work.taking(300, true, 0));
    }

    private void assertEachRanOnce(String jid) {
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(starts).containsExactlyInAnyOrder("m1", "m2", "m3", "m4", "m5");
    }

    /** Lets the fault meet only the slice that holds m3. */
    private static void onSliceOfM3(String master, SimulatedSaltApi.Fault fault) {
        var struck = new AtomicBoolean();
        SALT.get(master).fault = (call, passOn) -> call.path("fun").asString().equals("cmd.run")
                        && Json.texts(call.get("tgt")).contains("m3")
                        && !struck.getAndSet(true)
                ? fault.apply(call, passOn)
                : passOn.get();
    }

    @ParameterizedTest
    @CsvSource({"restart, websocket", "sse, sse"})
    void aRestartedSaltApiIsLoggedInToAndListenedToAgain(String master, String stream) {
        SimulatedSaltApi salt = SALT.get(master);
        onSliceOfM3(master, (call, passOn) -> {
            salt.dropTokensAndStreams();
            return SimulatedSaltApi.Reply.page(401, "No permission");
        });

        assertEachRanOnce(run(master));
        assertThat(salt.logins).hasValue(2);
        assertThat(salt.streamsOpened).hasSizeGreaterThan(1).containsOnly(stream);
    }

    @Test
    void aDeafStreamIsReplacedAndItsGapFilled() {
        onSliceOfM3("deaf", (call, passOn) -> {
            SALT.get("deaf").deafen();
            return passOn.get();
        });

        assertEachRanOnce(run("deaf"));
        assertThat(SALT.get("deaf").callsOf("jobs.list_job")).isNotEmpty();
        assertThat(logged()).contains("went silent");
    }

    @Test
    void aPublishThatWasDeliveredDespiteItsErrorIsNotRepeated() {
        onSliceOfM3("delivered", (call, passOn) -> {
            SALT.get("delivered").deafen();
            var unused = passOn.get();
            return SimulatedSaltApi.Reply.page(502, "Bad gateway");
        });

        assertEachRanOnce(run("delivered"));
    }

    @Test
    void aPublishThatLeftNoTraceIsSentAgain() {
        onSliceOfM3("lost", (call, passOn) -> SimulatedSaltApi.Reply.page(504, "Timeout"));

        assertEachRanOnce(run("lost"));
    }

    @Test
    void anErrorObjectInPlaceOfMinionsIsAPublishOfUnknownFate() {
        onSliceOfM3(
                "garbled",
                (call, passOn) -> new SimulatedSaltApi.Reply(
                        200, "{\"return\": [{\"minions\": {\"error\": \"" + SECRET + "\"}}]}"));

        assertEachRanOnce(run("garbled"));
    }

    @Test
    void withoutAJobCacheALostPublishEndsAsDeliveryUnknown() {
        SALT.get("nocache").with(master -> master.hasCache = false);
        onSliceOfM3("nocache", (call, passOn) -> SimulatedSaltApi.Reply.page(504, "Timeout"));

        String jid = run("nocache");

        api.finished(jid);
        assertThat(Api.outcome(api.minion(jid, "m3"))).isEqualTo("timed_out/delivery_unknown");
        assertThat(starts).contains("m5").doesNotContain("m3").doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"odd-websocket", "odd-sse"})
    void oddReturnsAreStoredAndServedAsValidJson(String master) {
        SALT.get(master).maxEventSize = 100;
        Map<String, Object> values = Map.of(
                "m1", List.of(Double.NaN, Double.NEGATIVE_INFINITY),
                "m2", Map.of("a\0b", "c\0d"),
                "m3", "x".repeat(200),
                "m4", "plain",
                "m5", new byte[] {-1, 0});

        String jid = run(master, minion -> SimulatedMaster.Work.taking(0, values.get(minion), 0));

        assertEachRanOnce(jid);
        Map.of(
                        "m1",
                        "['NaN', '-Infinity']",
                        "m2",
                        "{'a\\u0000b': 'c\\u0000d'}",
                        "m3",
                        "'VALUE_TRIMMED'",
                        "m5",
                        "{base64: '/wA='}")
                .forEach((minion, value) ->
                        assertThat(api.minion(jid, minion).get("return")).isEqualTo(Json.tree(value)));
    }

    @Test
    void withoutTheDatabaseTheApiAnswers503AndTheBatchGoesOnAfterwards() {
        onSliceOfM3("database", (call, passOn) -> {
            toDatabase.block();
            return passOn.get();
        });
        String jid = run("database");
        try {
            var refused = Patience.until(() -> api.get(Api.BATCHES + "/" + jid), answer -> answer.status() != 200);

            refused.expect(503);
            assertThat(refused.header("Retry-After")).isNotNull();
            api.post(Api.BATCHES, Json.fields("master: 'database', tgt: '*', fun: 'a.b', batch: 1"))
                    .expect(503);
            api.get("/actuator/health/readiness").expect(503);
            api.get("/actuator/health/liveness").expect(200);
            api.get("/actuator/health/serving").expect(200);
            assertThat(starts).doesNotContain("m5");
        } finally {
            toDatabase.unblock();
        }
        Patience.until(() -> api.get(Api.BATCHES + "/" + jid + "?wait=finished").status() == 200);
        assertEachRanOnce(jid);
    }

    @Test
    @Tag("matrix")
    void aBatchThatCannotBeReadOrWrittenStallsNoOther() {
        database.jdbc().sql("ALTER TABLE attempt ADD CHECK (retcode <> 66)").update();
        String unwritable = run("poison", minion -> SimulatedMaster.Work.taking(0, SECRET, 66));
        api.awaitValue(unwritable, "/reason_code", "internal_error");
        database.jdbc().sql("""
                WITH its AS (INSERT INTO rollout (id, master, dry_run) VALUES ('20200101000000000000', 'poison', false))
                INSERT INTO batch (jid, rollout, master, fun, tgt, tgt_type, metadata, request, spec, created_by, submitter, created_at, state,
                                   checkpoint, origin, step_titles, dry_run, has_rollback, rollback_due)
                SELECT '20200101000000000000', '20200101000000000000', master, fun, tgt, tgt_type, metadata, 'under another key',
                       'under another key', created_by, submitter, created_at, 'pinging', checkpoint, origin, step_titles, false, false, false
                FROM batch WHERE jid = ?""").param(unwritable).update();
        assertThat(api.awaitValue("20200101000000000000", "/reason_code", "internal_error")
                        .get("reason")
                        .asString())
                .contains("saltbatch.encryption-key");
        starts.clear();
        SALT.get("poison").with(salt -> salt.work = (job, minion) -> SimulatedMaster.Work.taking(0, true, 0));

        String other = api.submit("master: 'poison', tgt: ['m4', 'm5'], fun: 'cmd.run', batch: 1, batch_delay: 0");

        assertThat(Api.outcome(api.finished(other))).isEqualTo("succeeded");

        for (String jid : List.of("20200101000000000000", unwritable)) {
            api.steer(jid, "cancel");
            assertThat(Api.outcome(api.finished(jid))).isEqualTo("cancelled/cancelled");
        }
        assertThat(logged()).contains("is set aside");
    }

    @Test
    void aSecondAnswerWithAnotherResultIsNamedEvenAfterTheBatchHasEnded() {
        String jid = run("twins");
        assertEachRanOnce(jid);
        SALT.get("twins").with(master -> {
            SimulatedMaster.Job job = master.cache.get(jid).recorded;
            master.fire(new SimulatedMaster.Returned(job, "m1", new SimulatedMaster.Result(true, 0)));
            master.fire(new SimulatedMaster.Returned(job, "m2", new SimulatedMaster.Result(false, 0)));
        });

        assertThat(Patience.until(() -> api.batch(jid).get("warning"), warning -> !warning.isNull())
                        .asString())
                .startsWith("m2 answered twice")
                .doesNotContain("m1");
    }

    @ParameterizedTest
    @CsvSource({"1, succeeded", "2, down/unknown_minion"})
    void anSshJobThatFindsTheRosterEmptyIsSentOnceMore(int emptyReplies, String outcome) {
        SALT.get("roster").fault = (call, passOn) -> {
            if (!call.path("client").asString().equals("ssh")) {
                return passOn.get();
            }
            boolean isJob = call.path("fun").asString().equals("a.b");
            if (isJob) {
                starts.add("h1");
            }
            return new SimulatedSaltApi.Reply(
                    200,
                    isJob && starts.size() <= emptyReplies
                            ? "{\"return\": [{}]}"
                            : "{\"return\": [{\"h1\": {\"return\": true, \"retcode\": 0}}]}");
        };

        String jid = api.submit("master: 'roster', transport: 'ssh', tgt: 'h1', fun: 'a.b', batch: 1");

        api.finished(jid);
        assertThat(Api.outcome(api.minion(jid, "h1"))).isEqualTo(outcome);
        assertThat(starts).hasSize(2);
    }

    /** A lower bound, which a slow machine can only exceed. */
    @Test
    void sshCallsStartApart() {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        SALT.get("roster").fault = (call, passOn) -> {
            if (!call.path("client").asString().equals("ssh")) {
                return passOn.get();
            }
            arrivals.add(System.nanoTime());
            var answers = new HashMap<String, Object>();
            List.of("h1", "h2", "h3", "h4").forEach(host -> answers.put(host, Map.of("return", true, "retcode", 0)));
            return new SimulatedSaltApi.Reply(200, Json.write(Map.of("return", List.of(answers))));
        };

        String jid = api.submit("master: 'roster', transport: 'ssh', tgt: 'h*', fun: 'a.b', batch: 4");

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(arrivals).as("the ping and four jobs").hasSize(5);
        assertThat(Duration.ofNanos(arrivals.get(4) - arrivals.get(0))).isGreaterThan(Duration.ofMillis(900));
    }

    @Test
    void aCommandOfANewerReleaseStopsNothing() {
        String first = run("newer");
        database.jdbc()
                .sql("INSERT INTO command (batch, master, command) VALUES (?, 'newer', '{\"kind\": \"LEVITATE\"}')")
                .param(first)
                .update();
        assertEachRanOnce(first);
        starts.clear();

        assertEachRanOnce(run("newer"));
        assertThat(database.count("command WHERE master = 'newer'")).isOne();
    }

    @Test
    void aCacheThatAlwaysTimesOutAndAnEventThatIsTooLargeStopNothingElse() {
        SimulatedSaltApi salt = SALT.get("slowcache");
        salt.fault = (call, passOn) -> call.get("fun").asString().equals("jobs.list_job")
                ? SimulatedSaltApi.Reply.page(504, "Timeout")
                : call.path("tag").asString("").endsWith("/start")
                        ? SimulatedSaltApi.Reply.page(413, "Too large")
                        : passOn.get();

        String jid = run(
                "slowcache",
                minion ->
                        new SimulatedMaster.Work(0, new SimulatedMaster.Result(true, 0), minion.equals("m1") ? 1 : 0));

        api.finished(jid);
        assertThat(api.minion(jid, "m1").get("reason").asString()).contains("request-timeout");
        Patience.until(() -> salt.callsOf("event.send").size() == 2);
    }

    @Test
    void aJobThatWaitsUnderTheCapIsNotSentAfterACancel() {
        String jid = run("capped");
        api.awaitValue(jid, "/counts/running", 2);

        api.steer(jid, "cancel");

        assertThat(api.finished(jid).at("/counts/skipped").asInt()).isEqualTo(5);
        assertThat(starts).isEmpty();
    }

    @Test
    void aRefusedLoginIsExplainedAndSeldomRepeated() {
        JsonNode batch = api.awaitValue(run("locked"), "/reason_code", "login_refused");

        assertThat(batch.get("reason").asString()).contains("saltbatch.masters.locked.username", "external_auth");
        assertThat(SALT.get("locked").logins.get()).isBetween(1, 8);
    }

    @Test
    void argumentsAreNotReadableInTheDatabase() {
        run("locked");

        assertThat(database.count("batch WHERE position('" + SECRET + "'::bytea IN request) > 0 OR batch::text LIKE '%"
                        + SECRET + "%'"))
                .isZero();
        assertThat(database.count("batch WHERE batch::text LIKE '%cmd.run%'")).isPositive();
    }
}
