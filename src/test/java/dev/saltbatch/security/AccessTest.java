package dev.saltbatch.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Limited tokens, auditors, and the limit on unfinished batches. */
class AccessTest {
    private static final String LATER = "tgt: '*', batch: 1, not_before: '2999-01-01T00:00:00Z', ";

    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;
    private static Api limited;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(List.of("m1"));
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(0, "secret-return", 1));
        var settings = salt.settings("default");
        settings.putAll(salt.settings("other"));
        settings.putAll(salt.settings("full"));
        settings.putAll(Map.of(
                "saltbatch.tokens.ci.secret",
                "limited",
                "saltbatch.tokens.ci.role",
                "operator",
                "saltbatch.tokens.ci.masters",
                "default",
                "saltbatch.tokens.ci.functions",
                "state.*,test.echo",
                "saltbatch.tokens.audit.secret",
                "reads",
                "saltbatch.tokens.audit.role",
                "auditor",
                "saltbatch.limits.unfinished-batches",
                "3"));
        settings.put("saltbatch.monitors.alerts.type", "alertmanager");
        settings.put("saltbatch.monitors.alerts.url", "http://127.0.0.1:" + Scratch.port());
        service = new ServiceInJvm(TestDatabase.create(), settings);
        api = service.api();
        limited = new Api(api.url(), "limited");
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fun: 'cmd.run'                                   | add cmd.run to saltbatch.tokens.ci.functions
            fun: ['state.apply', 'cmd.run'], arg: [[], []]   | add cmd.run to
            steps: [{fun: 'state.apply'}, {fun: 'cmd.run'}]  | add cmd.run to
            fun: 'state.apply', group_by: 'secret'           | add grains.get to
            fun: 'state.apply', master: 'other'              | add other to saltbatch.tokens.ci.masters
            fun: 'test.echo', ret: 'smtp'                    | ret: returners and executors run code
            fun: 'test.echo', module_executors: ['sudo']     | module_executors: returners and executors run code
            fun: 'test.echo', executor_opts: {a: 1}          | executor_opts: returners and executors run code
            """)
    void aLimitedTokenStartsAndPreviewsNothingBeyondItsLimits(String job, String remedy) {
        for (String route : List.of("", "/preview")) {
            Http.Answer answer = limited.post(Api.BATCHES + route, Json.fields(LATER + job));
            assertThat(answer.expect(403).get("detail").asString()).contains(remedy);
        }
    }

    private static Map<String, Object> silencing(String matcher) {
        return Json.merged(
                Json.fields("tgt: 'nobody', batch: 1, fun: 'test.echo'"),
                Map.of("silence", Map.of("monitor", "alerts", "matchers", List.of(matcher))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alertname=~\".+\"",
                "instance=\"m2\"",
                "instance!=\"${minion.id}\"",
                "instance=~\"${minion.id}.*\"",
                "instance=~\".*${minion.id}\"",
                "instance=~\"${minion.id}|.+\"",
                "instance=~\"${minion.id}(:.*)?|.+\"",
                "instance=~\"${minion.id}(:.*|.+)\"",
                "instance=~\"${minion.id}:?.*\"",
                "instance=~\"(${minion.id})?.*\"",
                "instance=\"${minion.id}0\"",
            })
    void aSilenceBeyondItsMinionNeedsAnOperatorWithoutLimits(String matcher) {
        assertThat(limited.post(Api.BATCHES, silencing(matcher))
                        .expect(403)
                        .get("detail")
                        .asString())
                .contains("silence: it could mute");
        String ofAnother = api.submit(silencing(matcher));
        api.finished(ofAnother);
    }

    @Test
    void aSilenceThatNamesItsMinionIsAnybodysAndAWideOneIsNotRetriedByALimitedToken() {
        for (String matcher : List.of(
                "instance=~\"${minion.id}(:.*)?\"",
                "url=~\"(https?://)?${minion.id}(/.*)?\"",
                "job=\"node\", instance=\"${minion.id}.example.com:9100\"",
                "url=~\"https?://${minion.id}(\\..*)?(:\\d+)?\"")) {
            limited.finished(limited.submit(silencing(matcher)));
        }
        assertThat(Stream.of("fqdn", "os")
                        .map(grain -> new LabelMatcher("a", "=", "${minion.grains." + grain + "}").namesOneMinion()))
                .containsExactly(true, false);
        String wide = api.submit(Json.merged(silencing("job=\"node\""), Map.of("tgt", "m1")));
        api.ended(wide);

        assertThat(limited.steer(wide, "retry").expect(403).toString()).contains("silence: it could mute");
    }

    @Test
    void beyondItsLimitsATokenIsAViewer() {
        String own = limited.submit("tgt: '*', batch: 1, steps: [{fun: 'state.apply'}, {fun: 'test.echo'}]");
        String foreign = api.submit("tgt: '*', batch: 1, fun: 'cmd.run'");
        String waiting = api.submit(LATER + "fun: 'state.apply', master: 'other'");
        List.of(own, foreign).forEach(limited::finished);

        assertThat(limited.minion(own, "m1").toString()).contains("secret-return");
        assertThat(limited.minion(foreign, "m1")
                        + limited.get(Api.BATCHES + "/" + foreign + "/results").body())
                .contains("failed")
                .doesNotContain("secret-return");
        limited.steer(own, "retry").expect(202);
        limited.steer(foreign, "retry").expect(403);
        Stream.of("pause", "resume", "cancel")
                .forEach(verb -> limited.steer(waiting, verb).expect(403));
        limited.send("PATCH", Api.BATCHES + "/" + waiting, Json.fields("batch: 9"))
                .expect(403);
    }

    @Test
    void anAuditorReadsWhatAnOperatorReadsAndIsOfferedNoButton() {
        var auditor = new Api(api.url(), "reads");
        String job = "tgt: '*', batch: 1, fun: 'app.run', arg: ['plain-argument'], kwarg: {password: 'hunter2'}";
        api.send(
                        "PUT",
                        "/api/v1/templates/night",
                        Json.fields("parameters: {v: {type: 'string'}}, request: {name: '${params.v}', " + job + "}"))
                .expect(200);
        api.send(
                        "PUT",
                        "/api/v1/schedules/nightly",
                        Json.fields(
                                "template: 'night', parameters: {v: 'plain-value'}, cron: '0 0 1 1 *', zone: 'UTC'"))
                .expect(200);
        String ran = api.submit(job);
        api.finished(ran);
        String waiting = api.submit(job + ", approval: true");
        api.awaitValue(waiting, "/state", "paused");

        for (String path : List.of(
                "batches/" + ran + "/request",
                "batches/" + ran + "/results",
                "batches/" + ran + "/summary",
                "batches/" + ran + "/minions/m1",
                "templates/night",
                "schedules/nightly")) {
            assertThat(auditor.get("/api/v1/" + path).expect(200))
                    .isEqualTo(api.get("/api/v1/" + path).expect(200))
                    .isNotEqualTo(new Api(api.url(), Api.VIEWER)
                            .get("/api/v1/" + path)
                            .json());
        }
        Http browser = auditor.signedIn("reads");
        Map.of(
                        "/batches/" + ran,
                        "plain-argument",
                        "/batches/" + ran + "/minion?id=m1",
                        "secret-return",
                        "/batches/" + waiting,
                        "/batches/" + waiting + "/preview",
                        "/batches/" + waiting + "/preview",
                        "It would run on 1 minion",
                        "/templates",
                        "/templates/read?name=night",
                        "/templates/read?name=night",
                        "plain-argument",
                        "/schedules",
                        "/schedules/read?name=nightly",
                        "/schedules/read?name=nightly",
                        "plain-value")
                .forEach((path, text) -> assertThat(browser.get(path).body())
                        .as(path)
                        .contains(text, "audit (auditor)")
                        .doesNotContain("hunter2", "/confirm/", "/launch", "/edit", "\"/new")
                        .containsOnlyOnce("method=\"post\""));
        assertThat(api.signedIn(Api.VIEWER).get("/templates/read?name=night").body())
                .contains("night")
                .doesNotContain("plain-argument");
        api.steer(waiting, "cancel");
    }

    @Test
    void aMasterWithTooManyUnfinishedBatchesTakesNoMoreUntilOneEnds() {
        var request = Json.fields(LATER + "fun: 'a.b', master: 'full'");
        Http keyed = api.with("Idempotency-Key", "first");
        JsonNode first = keyed.post(Api.BATCHES, request).expect(202).get("jid");
        api.submit(request);
        api.submit(request);

        Http.Answer refused = api.post(Api.BATCHES, request);

        assertThat(refused.expect(429).get("detail").asString()).contains("saltbatch.limits.unfinished-batches");
        assertThat(refused.header("Retry-After")).isNotNull();
        assertThat(keyed.post(Api.BATCHES, request).expect(202).get("jid")).isEqualTo(first);
        api.steer(first.asString(), "cancel");
        api.finished(first.asString());
        api.submit(request);
    }
}
