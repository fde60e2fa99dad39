package dev.saltbatch.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Metrics;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.schedule.ScheduleFirings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What chat, programs and Prometheus are told of rollouts, also of those that a schedule launches. */
class RolloutNewsTest {
    private static final String ROOT = "/api/v1";
    private static final String SECRET = "whsec_" + TestDatabase.KEY;
    private static final List<String> WEB = List.of("web1", "web2", "web3", "web4");
    private static final String JOB = "fun: 'app.deploy', batch: 1, batch_delay: 0, batch_presence_ping_timeout: 0.5, ";
    private static final String UNDOES = "max_failures: 0, on_failure: 'rollback', rollback: [{fun: 'app.undo'}], ";
    private static final ZoneId TOKYO = ZoneId.of("Asia/Tokyo");

    private record Received(String receiver, String id, JsonNode body) {}

    private static final List<Received> RECEIVED = new CopyOnWriteArrayList<>();

    /** Jobs that fail, such as "web2 app.deploy". */
    private static final Set<String> BROKEN = ConcurrentHashMap.newKeySet();

    private static final TestDatabase DATABASE = TestDatabase.create();
    private static volatile boolean receiving = true;
    private static HttpServer receivers;
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;
    private static Api ada;

    @BeforeAll
    static void start() throws IOException {
        receivers = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receivers.createContext("/", RolloutNewsTest::receive);
        receivers.start();
        salt = new SimulatedSaltApi(WEB);
        salt.with(master -> master.work = (job, minion) ->
                SimulatedMaster.Work.taking(0, true, BROKEN.contains(minion + " " + job.fun()) ? 1 : 0));
        Map<String, String> settings = salt.settings("default");
        for (String name : List.of("chat", "usual", "follower")) {
            settings.put(
                    "saltbatch.webhooks." + name + ".url",
                    "http://127.0.0.1:" + receivers.getAddress().getPort() + "/" + name);
            settings.put("saltbatch.webhooks." + name + ".secret", SECRET);
        }
        settings.putAll(Map.of(
                "saltbatch.public-url",
                "https://saltbatch.example.com",
                "saltbatch.webhooks.chat.format",
                "slack",
                "saltbatch.webhooks.chat.names",
                "release,patch,nightly",
                "saltbatch.webhooks.usual.names",
                "release,patch,rollback of nightly",
                "saltbatch.webhooks.follower.events",
                "batch.ended,rollout.waiting_for_down,rollout.catching_up,rollout.retrying,rollout.rolling_back,rollout.paused,rollout.resumed,rollout.wait_ended,rollout.ended",
                "saltbatch.tokens.ada.secret",
                "ada",
                "saltbatch.tokens.ada.role",
                "operator"));
        service = new ServiceInJvm(DATABASE, settings);
        api = service.api();
        ada = new Api(api.url(), "ada");
    }

    private static void receive(HttpExchange call) throws IOException {
        String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
        try {
            new Webhook(SECRET).verify(body, HttpHeaders.of(call.getRequestHeaders(), (name, value) -> true));
        } catch (WebhookVerificationException | EmptyWebhookSecretException e) {
            throw new IOException(e);
        }
        boolean takes = receiving;
        if (takes) {
            RECEIVED.add(new Received(
                    call.getRequestURI().getPath().substring(1),
                    call.getRequestHeaders().getFirst("webhook-id"),
                    Json.strict(body)));
        }
        call.sendResponseHeaders(takes ? 204 : 503, -1);
        call.close();
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
        receivers.stop(0);
    }

    @BeforeEach
    void mendAll() {
        receiving = true;
        BROKEN.clear();
        WEB.forEach(RolloutNewsTest::turnOn);
    }

    private static void turnOff(String minion) {
        salt.with(master -> master.kill(master.minions.get(minion)));
    }

    private static void turnOn(String minion) {
        salt.with(master -> master.revive(master.minions.get(minion)));
    }

    private static JsonNode await(String rollout, String pointer, String expected) {
        return Patience.until(
                () -> api.get(ROOT + "/rollouts/" + rollout).expect(200),
                now -> now.at(pointer).asString("").equals(expected));
    }

    private static void post(Api by, String rollout, String verb) {
        assertThat(by.post(ROOT + "/rollouts/" + rollout + "/" + verb, Map.of()).status())
                .isIn(200, 202);
    }

    /** All that a receiver gets about the rollout, once nothing is left to send. */
    private static List<JsonNode> told(String receiver, String rollout) {
        Patience.until(() -> DATABASE.count("webhook WHERE rollout = '" + rollout + "'") == 0);
        return RECEIVED.stream()
                .filter(one -> one.receiver().equals(receiver))
                .map(Received::body)
                .filter(body -> body.at("/data/rollout").asString("").equals(rollout)
                        || body.path("text").asString("").endsWith("/rollouts/" + rollout))
                .toList();
    }

    private static List<String> chat(String rollout) {
        return told("chat", rollout).stream()
                .map(body -> body.get("text").asString())
                .toList();
    }

    private static List<String> headlines(String rollout) {
        return chat(rollout).stream()
                .map(text -> text.lines().findFirst().orElseThrow())
                .toList();
    }

    private static List<String> events(String receiver, String rollout) {
        return told(receiver, rollout).stream()
                .map(body -> body.get("type").asString() + " "
                        + body.at("/data/kind").asString(body.at("/data/state").asString()))
                .toList();
    }

    private static void awaitMetric(String series, double value) {
        Patience.until(() -> Metrics.of(api).sum(series), now -> now == value);
    }

    @Test
    void aChangeIsToldOnceAndInOrderThroughApprovalFailedRollbackAndRetry() {
        double endedBefore = Metrics.of(api).sum("rollouts_ended_total.*rollback_failed");
        BROKEN.addAll(List.of("web2 app.deploy", "web1 app.undo"));
        String id = api.submit(JOB + UNDOES + "name: 'release', tgt: ['web1', 'web2'], approval: true");
        await(id, "/reason_code", "awaiting_approval");
        awaitMetric("rollouts\\{.*paused", 1);
        told("chat", id);
        receiving = false;
        post(ada, id, "approve");
        await(id, "/state", "rollback_failed");
        awaitMetric("rollouts_rollback_failed", 1);
        Patience.until(() -> DATABASE.count("webhook WHERE tries > 0 AND rollout = '" + id + "'") == 3);
        receiving = true;
        BROKEN.clear();
        post(api, id, "retry");
        await(id, "/reason_code", "awaiting_approval");
        post(ada, id, "approve");
        await(id, "/state", "succeeded");

        assertThat(headlines(id))
                .containsExactly(
                        "Rollout `release` waits for approval.",
                        "Rollout `release` has started.",
                        "Rollout `release` is being rolled back.",
                        "Rollout `release` has ended: *rollback failed*.",
                        "Rollout `release` is being retried by `portal`.",
                        "A retry of rollout `release` waits for approval.",
                        "Rollout `release` has ended: *succeeded*.");
        assertThat(chat(id).get(0)).doesNotContain("approved by");
        assertThat(chat(id).get(2))
                .contains(
                        "launched by `portal`, approved by `ada`.",
                        "Minions: 1 done, 1 failed.",
                        "Failed or timed out: `web2`.");
        assertThat(chat(id).get(3))
                .contains("Minions: 1 rolled back, 1 rollback failed.", "Failed or timed out: `web1`.");
        assertThat(events("follower", id))
                .containsExactly(
                        "batch.ended first",
                        "rollout.rolling_back rolling_back",
                        "batch.ended rollback",
                        "rollout.ended rollback_failed",
                        "rollout.retrying running",
                        "batch.ended retry",
                        "rollout.ended succeeded");
        assertThat(Json.toMap(told("follower", id).get(6).get("data")))
                .containsAllEntriesOf(Json.fields(
                        "name: 'release', created_by: 'portal', approved_by: ['ada'], dry_run: false, awaited: 0"))
                .containsEntry("url", "https://saltbatch.example.com/rollouts/" + id)
                .containsEntry(
                        "batch", told("follower", id).get(5).at("/data/jid").asString());
        assertThat(events("usual", id))
                .containsExactly(
                        "batch.awaiting_approval first",
                        "batch.started first",
                        "batch.ended first",
                        "batch.awaiting_approval retry",
                        "batch.started retry",
                        "batch.ended retry");
        assertThat(told("usual", id))
                .map(body -> body.at("/data/approved_by").size())
                .containsExactly(0, 1, 1, 0, 1, 1);
        assertThat(RECEIVED).map(one -> one.receiver() + one.id()).doesNotHaveDuplicates();
        awaitMetric("rollouts_rollback_failed", 0);
        assertThat(Metrics.of(api).sum("rollouts_ended_total.*rollback_failed")).isEqualTo(endedBefore + 1);
    }

    @Test
    void ofManyCatchUpsChatHearsOnlyTheFirstThatFails() {
        List.of("web2", "web3", "web4").forEach(RolloutNewsTest::turnOff);
        BROKEN.addAll(List.of("web2 app.deploy", "web3 app.deploy"));
        String id = api.submit(JOB + "name: 'release', tgt: 'web*', wait_for_down: 600");
        await(id, "/state", "waiting_for_down");
        awaitMetric("minions_awaited", 3);
        assertThat(Metrics.of(api).sum("rollouts\\{.*waiting_for_down")).isOne();
        assertThat(Metrics.of(api).sum("batches\\{")).isZero();

        turnOn("web2");
        await(id, "/batches/1/state", "failed");
        turnOn("web3");
        await(id, "/batches/2/state", "failed");
        await(id, "/state", "waiting_for_down");
        told("chat", id);
        List.of("pause", "resume", "cancel").forEach(verb -> post(api, id, verb));

        assertThat(headlines(id))
                .containsExactly(
                        "Rollout `release` has started.",
                        "Rollout `release` waits for minions that are down.",
                        "A catch-up of rollout `release` has ended: *failed*.",
                        "Rollout `release` has been paused by `portal`.",
                        "Rollout `release` has ended: *cancelled*.");
        assertThat(events("follower", id))
                .containsExactly(
                        "batch.ended first",
                        "rollout.waiting_for_down waiting_for_down",
                        "rollout.catching_up running",
                        "batch.ended catch_up",
                        "rollout.catching_up running",
                        "batch.ended catch_up",
                        "rollout.paused paused",
                        "rollout.resumed waiting_for_down",
                        "rollout.wait_ended cancelled",
                        "rollout.ended cancelled");
        assertThat(told("follower", id).get(1).at("/data/awaited").asInt()).isEqualTo(3);
    }

    private static void schedule(String name, String request) {
        int month = LocalDate.now(ZoneOffset.UTC).plusMonths(6).getMonthValue();
        api.send("PUT", ROOT + "/templates/" + name, Json.fields("request: {" + request + "}"))
                .expect(200);
        DATABASE.jdbc().sql("DELETE FROM schedule").update();
        api.send(
                        "PUT",
                        ROOT + "/schedules/" + name + "-yearly",
                        Json.fields("template: '" + name + "', zone: 'Asia/Tokyo', cron: '0 3 1 " + month + " *'"))
                .expect(200);
    }

    /** Fires the schedule at its next time, and returns that firing. */
    private static JsonNode fire(String name) {
        Instant due = DATABASE.jdbc()
                .sql("SELECT due_at FROM schedule")
                .query(Instant.class)
                .single();
        service.bean(ScheduleFirings.class).fire(due);
        return api.get(ROOT + "/schedules/" + name + "-yearly/history")
                .expect(200)
                .at("/items/0");
    }

    private static LocalDate dayOf(JsonNode firing) {
        return LocalDate.ofInstant(Instant.parse(firing.get("due_at").asString()), TOKYO);
    }

    private static void took(String rollout, int seconds) {
        DATABASE.jdbc()
                .sql(
                        "UPDATE minion SET started_at = finished_at - ? * interval '1 s' WHERE state = 'succeeded' AND batch IN (SELECT jid FROM batch WHERE rollout = ?)")
                .params(seconds, rollout)
                .update();
    }

    private static Map<String, Integer> learned(String batch) {
        var seconds = new ConcurrentHashMap<String, Integer>();
        DATABASE.jdbc()
                .sql("SELECT id, expected_millis / 1000 FROM minion WHERE batch = ? AND expected_millis IS NOT NULL")
                .param(batch)
                .query(row -> {
                    seconds.put(row.getString(1), row.getInt(2));
                });
        return seconds;
    }

    @Test
    void aSchedulesRunsHaveDatesShareLearnedTimesAndReplaceAWait() {
        schedule(
                "patch",
                JOB.replace("app.deploy", "app.patch")
                        + "name: 'patch', tgt: ['web1', 'web2', 'web3'], wait_for_down: 600");
        String byHand = api.post(ROOT + "/templates/patch/launch", Map.of("limit_to", "web1"))
                .expect(202)
                .get("jid")
                .asString();
        await(byHand, "/state", "succeeded");
        took(byHand, 100);
        List.of("web2", "web3").forEach(RolloutNewsTest::turnOff);

        JsonNode firing = fire("patch");
        String first = firing.get("batch").asString();
        await(first, "/state", "waiting_for_down");
        turnOn("web2");
        JsonNode rollout = await(first, "/batches/1/state", "succeeded");
        took(first, 300);
        assertThat(rollout.get("name").asString()).isEqualTo("patch " + dayOf(firing));
        assertThat(learned(first)).isEqualTo(Map.of("web1", 100));

        String second = fire("patch").get("batch").asString();
        await(second, "/state", "waiting_for_down");
        await(first, "/state", "partial");
        post(api, second, "cancel");

        assertThat(learned(second)).isEqualTo(Map.of("web1", 200, "web2", 300));
        took(second, 200);
        // So many catch-ups must not crowd out the earlier runs.
        DATABASE.jdbc().sql("""
                CREATE TEMP TABLE copy AS SELECT batch.*, n FROM batch, generate_series(1, 25) AS n WHERE rollout = '%s' AND kind = 'catch_up';
                UPDATE copy SET jid = (jid::numeric + n)::text, number = number + n;
                ALTER TABLE copy DROP n;
                INSERT INTO batch TABLE copy
                """.formatted(first)).update();
        turnOn("web3");
        String third = fire("patch").get("batch").asString();
        await(third, "/state", "succeeded");

        assertThat(learned(third)).isEqualTo(Map.of("web1", 200, "web2", 250));
        assertThat(headlines(first)).last().isEqualTo("Rollout `patch " + dayOf(firing) + "` has ended: *partial*.");
        assertThat(events("usual", first))
                .startsWith("batch.started first", "batch.ended first", "batch.started catch_up");
    }

    @Test
    void aRunIsNamedAfterItsScheduleIfTheTemplateHasNoNameAndALongNameIsCut() {
        String job = JOB.replace("app.deploy", "app.unnamed") + "tgt: ['web1']";
        String byHand = api.submit(job);
        await(byHand, "/state", "succeeded");
        took(byHand, 70);
        schedule("unnamed", job);
        JsonNode firing = fire("unnamed");
        String unnamed = firing.get("batch").asString();

        assertThat(await(unnamed, "/state", "succeeded").get("name").asString())
                .isEqualTo("unnamed-yearly " + dayOf(firing));
        assertThat(learned(unnamed)).isEqualTo(Map.of("web1", 70));

        schedule("long", job + ", name: '" + "x".repeat(255) + "'");
        firing = fire("long");
        assertThat(await(firing.get("batch").asString(), "/state", "succeeded")
                        .get("name")
                        .asString())
                .hasSize(255)
                .endsWith("x… " + dayOf(firing));
    }

    @Test
    void aFiringIsSkippedWhileTheLastRollbackIsUndecidedOrUnfinished() throws SQLException {
        BROKEN.add("web1 app.deploy");
        schedule("undone", JOB + UNDOES + "name: 'nightly', tgt: ['web1']");
        String freeze = ROOT + "/masters/default/freeze";
        api.send("PUT", freeze, Map.of("comment", "Not now.")).expect(200);
        String id = fire("undone").get("batch").asString();

        try (Connection other = DATABASE.dataSource().getConnection();
                var statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("SELECT FROM rollout WHERE id = '" + id + "' FOR NO KEY UPDATE");
            api.send("DELETE", freeze, null);
            api.finished(id);
            assertThat(fire("undone").get("text").asString()).contains(id + ", had not ended");
            Patience.until(() -> Metrics.of(api).sum("rollout_undecided_age_seconds") > 0);
            api.send("PUT", freeze, Map.of("comment", "Not now.")).expect(200);
            other.rollback();
        }
        await(id, "/state", "rolling_back");
        assertThat(fire("undone").get("outcome").asString()).isEqualTo("skipped");
        awaitMetric("rollout_undecided_age_seconds", 0);
        api.send("DELETE", freeze, null);
        await(id, "/state", "rolled_back");
        BROKEN.clear();
        String next = fire("undone").get("batch").asString();
        await(next, "/state", "succeeded");

        assertThat(events("usual", id)).endsWith("batch.started rollback", "batch.ended rollback");
        assertThat(headlines(next))
                .map(line -> line.replaceFirst(".*` ", ""))
                .containsExactly("has started.", "has ended: *succeeded*.");
    }
}
