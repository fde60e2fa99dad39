package dev.saltbatch.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.web.util.HtmlUtils;
import tools.jackson.databind.JsonNode;

/** The list of machines and a machine's history, on real PostgreSQL and a simulated fleet. Each test has minions of its own. */
class MachinesTest {
    private static final String MINIONS = "/api/v1/minions";
    private static final String ODD = "o <b>&=+;%?#'ü.json";
    private static final String UNDO = ", rollback: [{fun: 'app.undo'}]";
    private static final Set<String> BROKEN = ConcurrentHashMap.newKeySet();

    private static SimulatedSaltApi salt;
    private static TestDatabase database;
    private static ServiceInJvm service;
    private static Api api;

    @BeforeAll
    static void start() {
        var minions = new ArrayList<>(List.of(
                "a1", "a2", "a3", "a4", "a5", "b1", "b2", "c1", "c2", "clb", "d1", "e1", "g1", "q1", "q2", "q3", "q10",
                "q11", "t1", ODD));
        IntStream.rangeClosed(1, 120).forEach(number -> minions.add("p" + number));
        salt = new SimulatedSaltApi(minions);
        salt.with(master -> {
            master.kill(master.minions.get("a4"));
            master.work = (job, minion) -> {
                boolean fails = BROKEN.contains(minion) && !job.fun().equals("app.undo");
                Object value =
                        job.isStateRun() ? states(String.valueOf(job.arg().get(0)), fails) : "ok";
                return SimulatedMaster.Work.taking(0, value, fails ? 2 : 0);
            };
        });
        var settings = salt.settings("default");
        settings.putAll(salt.settings("other"));
        settings.putAll(Map.of(
                "saltbatch.tokens.boss.secret",
                "second",
                "saltbatch.tokens.boss.role",
                "operator",
                "saltbatch.masters.default.gather-job-timeout",
                "1"));
        database = TestDatabase.create();
        service = new ServiceInJvm(database, settings);
        api = service.api();
    }

    private static Map<String, Object> states(String sls, boolean fails) {
        return Json.fields("'pkg_|-kernel_|-kernel_|-latest': {__sls__: '" + sls + "', __run_num__: 0, result: "
                + !fails + ", comment: '<i>new</i>', changes: {v: 2}}," + "'file_|-motd_|-motd_|-managed': {__sls__: '"
                + sls + "', __run_num__: 1, result: true, comment: 'as it was', changes: {}}");
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    private static String run(String fields) {
        String jid = api.submit("batch: 200, batch_delay: 0, " + fields);
        awaitEnd(jid);
        return jid;
    }

    private static void followUp(String jid, String verb) {
        api.steer(jid, verb).expect(202);
        awaitEnd(jid);
    }

    private static void awaitEnd(String jid) {
        Patience.until(() -> api.get("/api/v1/rollouts/" + jid + "?wait=finished")
                .expect(200)
                .hasNonNull("finished_at"));
    }

    private static List<JsonNode> all(Api caller, String path, int size) {
        return pages(caller, MINIONS + path, size);
    }

    /** Reads a whole list, {@code size} items at a time. */
    private static List<JsonNode> pages(Api caller, String path, int size) {
        var items = new ArrayList<JsonNode>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page =
                    caller.get(path + "&limit=" + size + "&cursor=" + cursor).expect(200);
            page.get("items").forEach(items::add);
            cursor = page.hasNonNull("next") ? page.get("next").asString() : null;
            assertThat(cursor == null || page.get("items").size() == size)
                    .as("a page before the last is full")
                    .isTrue();
        }
        return items;
    }

    /** Pages of one make the service remember successes, so the same list is read with and without that. */
    private static List<String> ids(String query) {
        List<JsonNode> machines = all(api, "?" + query, 1000);
        assertThat(all(api, "?" + query, 1)).isEqualTo(machines);
        return machines.stream().map(machine -> machine.get("id").asString()).toList();
    }

    private static String line(JsonNode item, String... pointers) {
        return Stream.of(pointers)
                .map(pointer -> item.at(pointer).asString(""))
                .map(text -> text.isEmpty() ? "-" : text)
                .collect(Collectors.joining(" "));
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    @Test
    void aMachineIsBehindUnlessARealRunOfThatNameHasSucceededOnItSince() {
        run("name: 'Patch night 1', tgt: ['a1', 'a2'], fun: 'app.patch'");
        BROKEN.add("a2");
        String night = run("name: 'Patch night 2', tgt: ['a1', 'a2', 'a3', 'a4'], fun: 'app.patch', order: 'name'");
        BROKEN.remove("a2");
        run("name: 'patch night, tested', tgt: ['a2', 'a5'], fun: 'state.apply', arg: ['os'], dry_run: true");
        run("name: 'uptime', tgt: ['a2', 'a5'], fun: 'app.look'");
        api.post(Api.BATCHES + "/preview", Json.fields("name: 'patch', tgt: ['a2', 'e1'], fun: 'app.patch', batch: 1"))
                .expect(200);
        String since =
                "id=a*&no_success_since=" + api.batch(night).get("created_at").asString();

        assertThat(all(api, "?name=PATCH&" + since, 1))
                .map(machine -> line(machine, "/id", "/last_run/state", "/last_run/standing", "/last_success/name"))
                .containsExactly("a2 failed failed Patch night 1", "a4 down pending -", "a5 - - -");
        assertThat(all(api, "/a4/history?master=", 9))
                .map(run -> line(run, "/state"))
                .containsExactly("down");
        assertThat(all(api, "/a4/history?since=2999-01-01", 9)).isEmpty();
        assertThat(ids(since)).containsExactly("a4");
        assertThat(ids("name=mistyped&" + since)).containsExactly("a1", "a2", "a3", "a4", "a5");
        assertThat(ids("name=patch%20night")).containsExactly("a1", "a2", "a3", "a4");
        assertThat(ids("name=patch.night")).isEmpty();
        assertThat(ids("id=e1")).isEmpty();
        api.get(MINIONS + "/e1/history").expect(404);
    }

    @Test
    void aRollbackTakesTheSuccessAwayAndARetryGivesItBack() {
        BROKEN.add("p7");
        String jid = run("name: 'release', tgt: 'p*', fun: 'app.deploy'" + UNDO);
        BROKEN.remove("p7");
        String behind = "?id=p*&name=release&no_success_since=2000-01-01";
        assertThat(ids(behind.substring(1))).containsExactly("p7");

        followUp(jid, "rollback");
        assertThat(all(api, behind, 50))
                .map(machine -> line(
                        machine, "/id", "/last_run/kind", "/last_run/state", "/last_run/standing", "/last_success"))
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 120)
                        .mapToObj(number -> "p" + number + " rollback succeeded rolled_back -")
                        .toList());
        Http browser = api.signedIn(Api.OPERATOR);
        String first = browser.get("/minions" + behind).body();
        String more =
                first.replaceFirst("(?s).*id=\"more\" href=\"([^\"]+).*", "$1").replace("&amp;", "&");
        assertThat(first).contains(">p100<").doesNotContain(">p101<");
        assertThat(browser.get(more).body()).contains(">p101<", ">p120<").doesNotContain(">p100<", "id=\"more\"");

        followUp(jid, "retry");
        assertThat(ids(behind.substring(1))).isEmpty();
        assertThat(all(api, "/p7/history?master=default", 1))
                .allMatch(run -> run.get("rollout").asString().equals(jid))
                .map(run -> line(run, "/kind", "/state"))
                .containsExactly("retry succeeded", "rollback succeeded", "first failed");
    }

    @Test
    void thePagesOfARolloutHoldEachMinionOnceThoughTheirNumbersDifferInLength() {
        BROKEN.add("q10");
        String path = "/api/v1/rollouts/" + run("tgt: 'q*', fun: 'app.patch'") + "/minions?standing=";

        assertThat(pages(api, path, 2))
                .map(minion -> line(minion, "/id"))
                .containsExactly("q1", "q10", "q11", "q2", "q3");
        assertThat(pages(api, path + "done", 2))
                .map(minion -> line(minion, "/id"))
                .containsExactly("q1", "q11", "q2", "q3");
        assertThat(pages(api, path + "failed", 2))
                .map(minion -> line(minion, "/id"))
                .containsExactly("q10");
    }

    @Test
    void theDateCanFallWithinARollout() {
        String jid =
                api.submit("name: 'in turn', tgt: 'b*', fun: 'app.patch', batch: 1, batch_delay: 0, order: 'name'");
        api.finished(jid);
        String second = api.minion(jid, "b2").get("finished_at").asString();

        assertThat(ids("id=b*&no_success_since=2000-01-01")).isEmpty();
        assertThat(ids("id=b*&no_success_since=" + second)).containsExactly("b1");
        assertThat(all(api, "/b1/history?since=" + second, 9)).isEmpty();
        assertThat(all(api, "/b2/history?since=" + second, 9)).hasSize(1);
        assertThat(all(api, "/b2/history?until=2000-01-01", 9)).isEmpty();
    }

    @Test
    void runsAreOrderedByWhenTheyRanAndNotByWhenTheyWereAskedFor() {
        String late = api.submit("name: 'late', tgt: 't1', fun: 'app.patch', batch: 1, approval: true");
        api.awaitValue(late, "/state", "paused");
        assertThat(all(api, "?id=t1&no_success_since=2000-01-01", 9))
                .map(machine -> line(machine, "/id", "/last_run"))
                .containsExactly("t1 -");
        run("name: 'early', tgt: 't1', fun: 'app.patch'");
        new Api(api.url(), "second").steer(late, "approve");
        api.finished(late);

        assertThat(all(api, "?id=t1", 9))
                .map(machine -> line(machine, "/last_run/name", "/last_success/name"))
                .containsExactly("late late");
        assertThat(all(api, "/t1/history?master=", 1))
                .map(run -> line(run, "/name", "/created_by", "/approved_by/0"))
                .containsExactly("late portal boss", "early portal -");
        assertThat(api.signedIn(Api.VIEWER).get("/minion?id=t1").body())
                .contains("asked for by portal", "approved by boss");
    }

    @Test
    void aHistoryHasEachChangeOnTheMachineThatItWasMadeOn() {
        BROKEN.add("c2");
        run(
                "tgt: ['c1', 'c2'], steps: [{name: 'drain', run_on: 'clb', fun: 'state.apply', arg: ['pool']}, {fun: 'state.apply', arg: ['os']}]");
        String[] shown = {
            "/executor",
            "/served_minions",
            "/state",
            "/changes/0/step",
            "/changes/0/sls",
            "/changes/0/id",
            "/changes/0/outcome",
            "/changes/1"
        };

        assertThat(all(api, "/c1/history?master=", 9))
                .map(run -> line(run, shown))
                .containsExactly("false - succeeded 2 os kernel changed -");
        assertThat(all(api, "/c2/history?master=", 9))
                .map(run -> line(run, shown))
                .containsExactly("false - failed 2 os kernel failed -");
        assertThat(all(api, "/clb/history?master=", 9))
                .map(run -> line(run, shown))
                .containsExactly("true 2 succeeded 1 pool kernel changed -");
        assertThat(ids("id=c*&no_success_since=2000-01-01")).containsExactly("c2", "clb");

        assertThat(all(new Api(api.url(), Api.VIEWER), "/c1/history?master=", 9))
                .singleElement()
                .matches(run -> !run.has("changes") && !run.has("more_changes"));
        assertThat(api.signedIn(Api.VIEWER).get("/minion?id=clb").body())
                .contains("as the executor for 2 minions")
                .doesNotContain("kernel");
        assertThat(api.signedIn(Api.OPERATOR).get("/minion?id=c1").body()).contains("kernel", "&lt;i&gt;new");
    }

    @Test
    void twoMastersHaveAMachineEachOfOneId() {
        run("tgt: 'd1', fun: 'app.patch'");
        BROKEN.add("d1");
        run("tgt: 'd1', fun: 'app.patch', master: 'other'");

        assertThat(all(api, "?id=d1", 1))
                .map(machine -> line(machine, "/master", "/last_run/state"))
                .containsExactly("default succeeded", "other failed");
        assertThat(all(api, "?id=d1&no_success_since=2000-01-01", 1))
                .map(machine -> line(machine, "/master"))
                .containsExactly("other");
        assertThat(ids("id=d1&master=default&no_success_since=2000-01-01")).isEmpty();
        assertThat(all(api, "/d1/history?master=other", 9))
                .map(run -> line(run, "/state"))
                .containsExactly("failed");
    }

    @Test
    void anOddIdStaysText() {
        api.finished(api.submit(Map.of("tgt", List.of(ODD), "tgt_type", "list", "fun", "app.patch", "batch", 1)));
        Http browser = api.signedIn(Api.OPERATOR);

        assertThat(ids("id=" + encoded("o*<?>*[j-k]son"))).containsExactly(ODD);
        assertThat(all(api, "/" + encoded(ODD) + "/history?master=", 9)).hasSize(1);
        String list = browser.get("/minions?id=" + encoded("<b>")).body();
        String link = HtmlUtils.htmlUnescape(list.replaceFirst("(?s).*href=\"(/minion\\?[^\"]+).*", "$1"));
        assertThat(List.of(list, browser.get(link).body()))
                .allSatisfy(page -> assertThat(page)
                        .contains("o &lt;b&gt;&amp;=+;%?#", "app.patch")
                        .doesNotContain("o <b>"));
    }

    @Test
    void aMachineIsForgottenWithItsLastBatch() {
        String jid = run("name: 'gone', tgt: 'g1', fun: 'app.patch'");
        assertThat(List.of(ids("id=g1"), ids("name=gone"))).containsOnly(List.of("g1"));

        database.jdbc()
                .sql("UPDATE batch SET expired = true, rollout = NULL WHERE jid = ?")
                .param(jid)
                .update();

        assertThat(List.of(ids("id=g1"), ids("name=gone"))).containsOnly(List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "/api/v1/minions?no_success_since=yesterday, 400, is no date",
        "/api/v1/minions?cursor=YQ, 400, is not from this list",
        "/api/v1/minions?name=%00, 400, will not do",
        "/api/v1/minions/a1/history?cursor=YQ, 400, is not from this list",
        "/api/v1/minions/nobody/history, 404, No stored batch has the minion",
        "/minions?no_success_since=2027-02-31, 400, no_success_since",
        "/minions?after=a, 400, no place in the list",
        "/minion?id=a1&since=99999-01-01, 400, give a date",
        "/minion?id=%00, 404, No stored batch has the minion"
    })
    void badInputGetsAClearError(String path, int status, String text) {
        Http.Answer answer = (path.startsWith("/api") ? api : api.signedIn(Api.OPERATOR)).get(path);

        assertThat(answer.body()).contains(text);
        assertThat(answer.status()).isEqualTo(status);
    }
}
