package dev.saltbatch.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Browser;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The dashboard in headless Chromium, on a simulated fleet whose jobs end when the test says so. */
class DashboardIT {
    private static final String MARKUP =
            "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>";
    private static final List<String> SIX = List.of("web1", "web2", "web3", "web4", "web5", "web<b>6");

    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        salt = new SimulatedSaltApi(
                Stream.concat(SIX.stream(), IntStream.range(0, 10_000).mapToObj(number -> "node" + number))
                        .toList());
        service = new ServiceInJvm(TestDatabase.create(), salt.settings("default"));
        browser = Tools.orSkip(() -> new Browser(service.url()));
        browser.open("/");
        browser.type("password", "wrong", Keys.ENTER);
        browser.awaitText("main", "That token is not known.");
        browser.photograph("sign-in");
        signIn(Api.OPERATOR);
        browser.photograph("list-empty");
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
        service.close();
        salt.close();
    }

    @AfterEach
    void nothingWasBlockedOrThrown() {
        assertThat(browser.errors()).isEmpty();
    }

    private static void signIn(String token) {
        if (browser.count("header form") > 0) {
            browser.follow("header form button");
        }
        browser.type("password", token);
        browser.follow("button.primary");
    }

    private static Map<String, Object> states(boolean fails, String comment) {
        return Map.of(
                "pkg_|-nginx_|-nginx_|-installed",
                Json.fields(
                        "result: true, comment: 'Upgraded nginx', __run_num__: 0, duration: 812.4, changes: {nginx: {old: '1.24', new: '1.26'}}"),
                "service_|-web-server_|-nginx_|-running",
                Map.of("result", !fails, "comment", comment, "__run_num__", 1, "changes", Map.of()));
    }

    private static void finish(String jid, String minion, boolean fails) {
        Patience.until(() -> salt.callsOf("state.apply").stream()
                .anyMatch(call -> call.get("jid").asString().equals(jid)
                        && Json.texts(call.get("tgt")).contains(minion)));
        salt.with(master -> master.fire(new SimulatedMaster.Returned(
                master.cache.get(jid).recorded,
                minion,
                new SimulatedMaster.Result(states(fails, fails ? MARKUP : "Running"), fails ? 2 : 0))));
    }

    @Test
    void anOperatorStartsWatchesAndSteersABatch() throws IOException {
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(3_600_000, true, 0));
        browser.follow("a[href='/new']");
        browser.type("tgt", "web*");
        browser.type("fun", "state.apply");
        browser.type("arg", "nginx\nqueue=True");
        browser.type("batch", "0");
        browser.follow("#preview");
        assertThat(browser.text("#content [role=alert]")).contains("would never start a minion");
        browser.type("batch", "1");
        browser.follow("#preview");
        browser.type("batch", "2");
        browser.follow("#start");
        assertThat(browser.text("#plan"))
                .as("a changed form is previewed again")
                .contains("2 at a time");
        browser.photograph("new");
        browser.follow("#start");
        String jid = browser.path().replace("/batches/", "");

        browser.run("window.neverReloaded = true");
        finish(jid, "web1", false);
        finish(jid, "web2", true);
        finish(jid, "web3", true);
        browser.awaitText("#causes", "2 minions failed");
        assertThat(browser.run("return window.neverReloaded")).isEqualTo(true);
        assertThat(salt.callsOf("state.apply").get(0).toString())
                .contains("\"arg\":[\"nginx\"]", "\"kwarg\":{\"queue\":true}");

        Patience.until(() -> service.api().states(jid).get("web5").equals("running"));
        browser.follow("#pause");
        browser.awaitText("h1", "paused");
        browser.photograph("batch-6");
        browser.resize(380, 800);
        browser.useDarkScheme(true);
        browser.photograph("batch-6-narrow-dark");
        browser.useDarkScheme(false);
        browser.resize(1280, 800);
        assertThat(browser.text(".tiles")).contains("web<b>6");
        browser.follow("#change");
        browser.type("batch", "3");
        browser.follow("#confirm");
        browser.follow("#resume");
        browser.awaitText(".facts", "3 of 3");

        browser.follow("#causes .cause a");
        assertThat(browser.text("pre")).contains("Result: False", MARKUP);
        assertThat(browser.count("main img, main script")).isZero();
        assertThat(browser.run("return document.title")).isEqualTo("web2 · Saltbatch");
        browser.photograph("minion");

        browser.open("/batches/" + jid);
        browser.follow("#kill");
        assertThat(service.api().batch(jid).get("state").asString()).isEqualTo("running");
        browser.photograph("confirm");
        browser.follow("#confirm");
        browser.follow("#retry");
        browser.follow("#confirm");
        browser.awaitText("#counts", "of 2 minions");
        browser.follow("#cancel");
        browser.follow("#confirm");
        browser.awaitText("#reason", "Cancelled by portal.");
    }

    @Test
    void openPagesFollowARolloutThroughItsRollbackItsRetryAndItsWait() throws IOException {
        salt.with(master -> {
            master.work = (job, minion) -> job.isStateRun()
                    ? SimulatedMaster.Work.taking(3_600_000, true, 0)
                    : SimulatedMaster.Work.taking(0, true, 0);
            Stream.of("app1", "app2", "app3").forEach(master::add);
            master.kill(master.minions.get("app3"));
        });
        Api api = service.api();
        String id = api.submit(
                "name: 'shop 2.4', tgt: 'app*', fun: 'state.apply', batch: 2, max_failures: 0, on_failure: 'rollback',"
                        + "rollback: [{fun: 'shop.undo'}], wait_for_down: 86400, batch_presence_ping_timeout: 0.3, batch_delay: 0");
        browser.open("/batches/" + id);
        browser.run("window.neverReloaded = true");
        finish(id, "app1", false);
        finish(id, "app2", true);
        browser.awaitText("#rollout", "The change was undone on 2 minions");
        browser.photograph("batch-rolled-back");

        String retry = api.steer(id, "retry").expect(202).get("jid").asString();
        browser.awaitText("#other-" + retry, "Retry"); // the batch of this page has had no event
        assertThat(browser.run("return window.neverReloaded")).isEqualTo(true);
        browser.follow("#its-rollout");
        browser.run("window.neverReloaded = true");
        finish(retry, "app1", false);
        finish(retry, "app2", false);
        browser.awaitText("#awaited", "app3");
        browser.photograph("rollout");
        browser.resize(380, 800);
        browser.useDarkScheme(true);
        browser.photograph("rollout-narrow-dark");
        browser.useDarkScheme(false);
        browser.resize(1280, 800);
        api.post("/api/v1/rollouts/" + id + "/pause", null).expect(200);
        browser.awaitText("h1", "paused");
        assertThat(browser.run("return window.neverReloaded")).isEqualTo(true);
        browser.follow("#resume");
        browser.follow("#rollback");
        assertThat(browser.text("#content")).contains("2 minions done", "This ends the wait");
        browser.photograph("confirm-rollback");

        browser.open("/");
        assertThat(browser.text("#row-" + id)).contains("waiting for down", "2 done", "1 pending");
        browser.photograph("list-waiting");
        api.post("/api/v1/rollouts/" + id + "/cancel", null).expect(200);
        browser.awaitText("#part-Ended #row-" + id, "cancelled");
    }

    @Test
    void tenThousandMinionsFitOnOnePage() throws IOException {
        var random = new Random(1);
        salt.with(master -> master.work = (job, minion) -> {
            int number = Integer.parseInt(minion.substring(4));
            boolean fails = number % 170 == 7;
            return SimulatedMaster.Work.taking(
                    number > 6000 ? 3_600_000 : 100 + random.nextInt(1500),
                    states(fails, fails ? "Job for nginx.service failed on " + minion : "Running"),
                    fails ? 2 : 0);
        });
        String jid = service.api()
                .submit("name: 'nginx 1.26', tgt: 'node*', fun: 'state.sls', batch: [1, '10%'], max_failures: '1%',"
                        + "batch_delay: 0, batch_presence_ping_timeout: 100, timeout: 3600");
        service.api().awaitValue(jid, "/counts/succeeded", 5965);
        service.api().awaitValue(jid, "/counts/failed", 36);

        browser.open("/batches/" + jid);
        browser.awaitText("#causes", "36 minions failed");
        assertThat(browser.text("#causes")).contains("failed on ‹minion›");
        assertThat(browser.count("*")).isLessThan(500);
        browser.photograph("batch-10000");
        browser.type("q", "NODE-0999");
        browser.awaitText(".tiles", "node9990");
        assertThat(browser.count(".tiles a")).isEqualTo(11);
        browser.follow("#causes .more");
        assertThat(browser.text("#minions")).containsSubsequence("36 minions", "node7", "node177", "node1027");
        browser.back();
        browser.follow("#count-failed");
        assertThat(browser.count("tr")).isEqualTo(37);
        browser.photograph("minions");
        String nobody = service.api().submit("tgt: 'nobody', fun: 'test.ping', batch: 1");
        service.api().finished(nobody);
        browser.open("/batches/" + nobody);
        browser.photograph("batch-empty");
        browser.open("/");
        assertThat(browser.text("#batches"))
                .as("running batches come first")
                .containsSubsequence("nginx 1.26", "test.ping");
        assertThat(browser.text("#masters")).contains("✓ connected");
        browser.photograph("list");
        browser.resize(380, 800);
        browser.photograph("list-narrow");
        browser.resize(1280, 800);
        browser.open("/batches/123");
        assertThat(browser.text("#content [role=alert]")).contains("There is no batch");
    }

    @Test
    void aViewerSeesNoReturnsOrButtonsAndAFormNeedsItsToken() {
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(0, "secret-return", 1));
        String jid =
                service.api().submit("tgt: 'web1', fun: 'cmd.run', arg: 'secret-argument', batch: 1, exclusive: false");
        service.api().finished(jid);
        String post =
                "return fetch('/batches/" + jid + "/retry', {method: 'POST', body: new URLSearchParams({failed: 'on',"
                        + " _csrf: arguments[0] ? document.querySelector('[name=_csrf]').value : ''})}).then(answer => answer.status)";
        browser.open("/batches/" + jid);
        assertThat(browser.text("main")).contains("secret-return");
        assertThat(browser.run(post, false)).isEqualTo(403L);

        signIn(Api.VIEWER);
        try {
            for (String page : List.of("", "/minion?id=web1")) {
                browser.open("/batches/" + jid + page);
                assertThat(browser.run("return document.documentElement.outerHTML")
                                .toString())
                        .contains("retcode 1")
                        .doesNotContain("secret-", "/new");
                assertThat(browser.count("main button, main .button")).isZero();
            }
            assertThat(browser.run(post, true)).isEqualTo(403L);
            assertThat(new Http(service.url()).get("/sign-in").header("Content-Security-Policy"))
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
            assertThat(new Http(service.url())
                            .with(
                                    "Cookie",
                                    "saltbatch_session="
                                            + Base64.getEncoder().encodeToString("token:portal".getBytes(UTF_8))
                                            + ".99999999999.forged")
                            .get("/")
                            .status())
                    .isEqualTo(302);
        } finally {
            signIn(Api.OPERATOR);
        }
    }
}
