package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Browser;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.TlsProxy;
import dev.saltbatch.lab.Tools;
import java.io.IOException;
import java.net.URI;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** In a browser, through an HTTPS proxy: what is confirmed is what runs, and a page is current or says that it is not. */
class TrustIT {
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static TcpProxy databaseLink;
    private static TcpProxy serviceLink;
    private static Daemon proxy;
    private static Browser browser;
    private static Api api;

    @BeforeAll
    static void start() throws IOException {
        salt = new SimulatedSaltApi(Stream.of("a", "b", "c", "d", "e", "f")
                .flatMap(group -> Stream.of(1, 2, 3, 10).map(number -> group + number))
                .toList());
        TestDatabase database = TestDatabase.create();
        databaseLink = new TcpProxy(database.port());
        service = new ServiceInJvm(
                database.via(databaseLink.port()),
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "server.forward-headers-strategy",
                                "native",
                                "saltbatch.tokens.oncall.secret",
                                "oncall",
                                "saltbatch.tokens.oncall.role",
                                "launcher",
                                "saltbatch.tokens.oncall.templates",
                                "deploy")));
        api = service.api();
        serviceLink = new TcpProxy(URI.create(service.url()).getPort());
        int port = Scratch.port();
        proxy = TlsProxy.beforeService(port, serviceLink.port());
        browser = Tools.orSkip(() -> new Browser("https://127.0.0.1:" + port));
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part :
                Arrays.<AutoCloseable>asList(browser, proxy, service, salt, serviceLink, databaseLink)) {
            if (part != null) {
                part.close();
            }
        }
    }

    @BeforeEach
    void signInAndLetJobsEndAtOnceUnlessTheySleep() {
        browser.forgetCookies();
        signIn("/", Api.OPERATOR);
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                job.fun().equals("test.sleep") ? 3_600_000 : 0, "out", job.fun().equals("test.fail") ? 1 : 0));
    }

    private static void signIn(String page, String token) {
        browser.open(page);
        browser.type("password", token);
        browser.follow("button.primary");
    }

    private static void finish(String jid, String minion, int retcode) {
        Patience.until(() -> salt.callsOf("test.sleep").stream()
                .anyMatch(call -> call.get("jid").asString().equals(jid)
                        && Json.texts(call.get("tgt")).contains(minion)));
        salt.with(master -> master.fire(new SimulatedMaster.Returned(
                master.cache.get(jid).recorded, minion, new SimulatedMaster.Result("out", retcode))));
    }

    private static String submit(String fields) {
        return api.submit("batch_delay: 0, exclusive: false, " + fields);
    }

    private static void ended(String jid) {
        api.get("/api/v1/rollouts/" + jid + "?wait=finished").expect(200);
    }

    private static String shownJid() {
        return browser.path().replace("/batches/", "");
    }

    @Test
    void anApprovalOnAnOldPageShowsTheNewSituationInstead() {
        String jid = submit("tgt: 'a*', fun: 'a.b', batch: [1, 1, 2], approve_stages: true");
        api.awaitValue(jid, "/state", "paused");
        browser.open("/batches/" + jid + "/confirm/resume");
        api.steer(jid, "resume");
        api.awaitValue(jid, "/stage", 3);

        browser.follow("#confirm");
        assertThat(browser.text("#content"))
                .contains("that click did nothing", "Stage 2 of 3 has ended", "2 succeeded");
        assertThat(api.batch(jid).get("state").asString()).isEqualTo("paused");
        browser.follow("#confirm");
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
    }

    @Test
    void aDryRunFromTheFormShowsWhatItLeavesOutAndSendsOnlyTests() {
        browser.open("/new");
        browser.type("tgt", "f1");
        browser.type(
                "more",
                "max_down: 0\nsteps: [{fun: state.sls}, {fun: left.out, expect: {status: 200}}, {fun: left.out, restarts: machine}]");
        browser.follow("#preview");
        assertThat(browser.text("#plan"))
                .contains("must return", "{\"status\":200}", "a new boot", "Most minions down");

        browser.run("document.querySelector('[name=dry_run]').value = 'true'");
        browser.follow("#preview");
        assertThat(browser.text("#plan")).contains("This is a dry run", "leaves out step 2, left.out");
        browser.follow("#start");

        assertThat(Api.outcome(api.finished(shownJid()))).isEqualTo("succeeded");
        assertThat(salt.callsOf("left.out")).isEmpty();
        assertThat(salt.callsOf("state.sls"))
                .singleElement()
                .matches(call -> call.at("/kwarg/test").asBoolean());
    }

    @Test
    void aStartRunsTheTextOnTheMinionsThatWereShownAndOnlyOnce() {
        String command = "echo status: ok >> f # OPS-12";
        salt.with(master -> master.minions.get("b2").up = false);
        browser.resize(380, 500);
        browser.open("/new");
        browser.type("tgt", "b*");
        browser.type("fun", "shown.job");
        browser.type("text", "'a'\n  3");
        browser.type("arg", command + "\n'ls # x'\nn=3\npassword=hunter2");
        browser.type("more", "batch_presence_ping_timeout: 0.5\nbatch_delay: 0");
        browser.follow("#preview");
        assertThat(browser.text("#plan")).contains(command, "n (number)", "Start on 3 minions");
        assertThat(browser.run("return document.querySelector('#plan').getBoundingClientRect().top < innerHeight"))
                .isEqualTo(true);
        browser.resize(1280, 800);
        salt.with(master -> master.minions.get("b2").up = true);

        browser.follow("#start");
        String jid = shownJid();
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("partial/minions_down");
        assertThat(salt.callsOf("shown.job"))
                .hasSize(3)
                .allSatisfy(
                        call -> assertThat(Json.texts(call.get("arg"))).containsExactly("'a'\n  3", command, "ls # x"));
        assertThat(browser.text("#request")).contains(command, "********").doesNotContain("hunter2");
        browser.back();
        browser.reload();
        assertThat(browser.text("#started")).contains(jid);

        browser.open("/batches/" + jid);
        browser.follow("#again");
        assertThat(browser.value("arg")).contains(command, "n=3");
        browser.follow("#preview");
        assertThat(browser.text("#problem")).startsWith("Arguments: a secret is still masked");
    }

    @Test
    void aSecondConfirmationStartsNoSecondRetry() {
        String jid = submit("tgt: 'c*', fun: 'test.fail', batch: 4, subset: 2");
        ended(jid);
        browser.open("/batches/" + jid + "/confirm/retry");
        assertThat(browser.text("#content")).contains("2 minions failed").doesNotContain("skipped");
        String revision = browser.value("revision");
        browser.follow("#confirm");
        String retry = shownJid();
        ended(retry);

        browser.back();
        browser.awaitText("#latest", retry);
        browser.run(
                "document.querySelector('[name=revision]').value = arguments[0]",
                revision); // as on a page from before the retry
        browser.follow("#confirm");
        assertThat(browser.text("#problem")).contains("that click did nothing");
        assertThat(api.get("/api/v1/rollouts/" + jid).expect(200).get("batches"))
                .hasSize(2);
        browser.open("/batches/" + jid);
        assertThat(browser.text("#other-" + retry)).contains("Retry", "failed");
        assertThat(
                        browser.run(
                                "return fetch(document.querySelector('#json').href).then(answer => answer.json()).then(all => all.map(one => one.return).join())"))
                .isEqualTo("out,,out,");
    }

    @Test
    void aRefreshKeepsClicksAndSelectionsAndWrongInputKeepsTheForm() {
        String jid = submit("tgt: 'd*', fun: 'test.sleep', batch: [3, 1], max_failures: 9");
        browser.open("/batches/" + jid);
        browser.awaitText("#counts", "3 running");
        browser.run("getSelection().selectAllChildren(document.querySelector('h1 span'))");
        finish(jid, "d1", 1);
        browser.awaitText("#counts", "1 failed");
        assertThat(browser.run("return getSelection().toString()")).isEqualTo("test.sleep");
        assertThat(browser.text(".tiles")).containsSubsequence("d2", "d10");

        browser.clickSlowly("#pause", () -> {
            finish(jid, "d2", 0);
            browser.awaitText("#counts", "1 succeeded");
        });
        api.awaitValue(jid, "/state", "paused");
        browser.awaitText("h1", "paused");
        assertThat(
                        browser.run(
                                "return fetch(location + '/pause', {method: 'POST', body: new URLSearchParams({_csrf: document.querySelector('[name=_csrf]').value})}).then(answer => answer.status)"))
                .as("a second Pause")
                .isEqualTo(200L);

        browser.open("/batches/" + jid + "/confirm/change");
        assertThat(browser.text("#staged")).contains("Stage 1 runs on at its own size");
        browser.type("batch", "many");
        browser.follow("#confirm");
        assertThat(browser.text("#problem")).startsWith("Window: \"many\"");
        assertThat(browser.value("batch")).isEqualTo("many");
        browser.type("batch", "2");
        browser.type("max_failures", "0");
        browser.follow("#confirm");
        assertThat(browser.text("#problem")).contains("would stop the batch at once");
        assertThat(api.batch(jid).get("state").asString()).isEqualTo("paused");
    }

    @Test
    void aLateReturnUpdatesAnOpenPageAndAHungServiceIsSaid() {
        String jid = submit(
                "tgt: 'e1', fun: 'test.sleep', batch: 1, job_timeout: 0.2, timeout: 0.1, gather_job_timeout: 0.2");
        api.finished(jid);
        browser.open("/batches/" + jid + "/minions");
        browser.awaitText("#minions", "timed out");
        finish(jid, "e1", 0);
        browser.awaitText("#minions", "succeeded");
        browser.open("/batches/" + jid);
        assertThat(browser.text("#history")).contains("e1 returned after it had timed out");

        serviceLink.mute();
        browser.awaitText("#stale:not([hidden])", "This page is out of date");
        serviceLink.cut();
        serviceLink.unblock();
        Patience.until(() -> browser.count("#stale[hidden]") == 1);
    }

    @Test
    void anOutageOrAnEndedSessionKeepsWhatWasTyped() {
        browser.open("/new");
        browser.type("tgt", "f*");
        browser.type("fun", "a.b");
        databaseLink.block();
        databaseLink.cut();
        browser.follow("#preview");
        databaseLink.unblock();
        assertThat(browser.text("#notice")).contains("database");
        Patience.until(() -> api.get(Api.BATCHES).status() == 200);

        Http copied = new Http(service.url()).with("Cookie", browser.cookie("saltbatch_session"));
        assertThat(copied.get("/").status()).isEqualTo(200);
        browser.run(
                "return fetch('/sign-out', {method: 'POST', body: new URLSearchParams({_csrf: document.querySelector('[name=_csrf]').value})}).then(answer => answer.status)");
        assertThat(copied.get("/").status()).isEqualTo(302);
        browser.follow("#preview");
        assertThat(browser.text("#notice")).contains("Your session has ended");
        assertThat(browser.value("tgt")).isEqualTo("f*");

        browser.follow("header form button");
        signIn("/?name=kept", Api.VIEWER);
        assertThat(browser.run("return location.protocol + location.search")).isEqualTo("https:?name=kept");
        for (var page : Map.of(
                        "/new",
                        "Your role does not allow",
                        "/nothing",
                        "no such page",
                        "/batches/",
                        "Rollouts",
                        "/batches/1/results.csv",
                        "no such page",
                        "/batches/1/minion",
                        "not one that this page takes")
                .entrySet()) {
            browser.open(page.getKey());
            assertThat(browser.text("main")).contains(page.getValue());
        }
    }

    @Test
    void noNumberOfScheduledBatchesHidesOneAtWork() {
        String running = submit("name: 'Needle', tgt: 'f1', fun: 'test.sleep', batch: 1");
        IntStream.range(0, 201)
                .forEach(number -> submit("tgt: 'f2', fun: 'a.b', batch: 1, not_before: '2999-01-01T00:00:00Z'"));
        browser.open("/");
        assertThat(browser.count("#b" + running)).isOne();
        browser.follow("#part-Scheduled .more");
        assertThat(browser.count("tr[id]")).isEqualTo(191);

        browser.open("/?name=EEDL&user=PORT&minion=F1&since=2020-01-01T00:00");
        assertThat(browser.count("tr[id]")).isOne();
    }

    @Test
    void aBatchWaitsForItsCalendarAndForAFreezeThatEveryPageShows() throws IOException {
        String closed = Manual.block("docs/guides/keep-to-a-calendar.md", "yaml", "zone") + "  - {from: "
                + LocalDate.now(ZoneOffset.UTC).minusDays(1) + ", to: "
                + LocalDate.now(ZoneOffset.UTC).plusDays(2) + "}\n";
        browser.open("/calendars/edit");
        browser.type("name", "nights");
        browser.type("definition", closed.replace("22:00", "25:00"));
        browser.follow("#save");
        assertThat(browser.text("#problem")).contains("allow[0].from", "is no time of day");
        browser.type("definition", closed);
        browser.follow("#save");
        assertThat(api.get("/api/v1/calendars/nights").expect(200).at("/allow/0/from"))
                .hasToString("\"22:00\"");
        assertThat(browser.count(".weeks rect")).isPositive();
        browser.photograph("calendars");

        String jid = submit("tgt: 'a*', fun: 'night.job', batch: 2, calendar: 'nights'");
        assertThat(api.awaitValue(jid, "/reason_code", "outside_window").get("next_opening"))
                .isEqualTo(
                        api.get("/api/v1/calendars/nights/windows").expect(200).at("/items/0/start"));
        api.send("DELETE", "/api/v1/calendars/nights", null).expect(409);
        browser.open("/freeze");
        browser.type("comment", "Incident <b>7");
        browser.follow("#confirm");
        api.send("PUT", "/api/v1/calendars/nights", Json.fields("zone: 'UTC', version: 5"))
                .expect(409);
        api.send("PUT", "/api/v1/calendars/nights", Json.fields("zone: 'UTC'")).expect(200);
        api.awaitValue(jid, "/state", "running");
        browser.open("/batches/" + jid);
        assertThat(browser.text("#freezes")).contains("frozen by portal", "Incident <b>7");
        assertThat(salt.callsOf("night.job")).isEmpty();

        browser.follow("#freezes button");
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
    }

    @Test
    void aBatchBecomesATemplateThatALauncherLaunchesAndAnOperatorApproves() throws IOException {
        String first = submit("tgt: 'b*', fun: 'app.deploy', batch: 4");
        api.finished(first);
        browser.open("/batches/" + first);
        browser.follow("#save");
        browser.type("name", "deploy");
        browser.type(
                "definition",
                browser.value("definition")
                                .replace(
                                        "parameters: {}",
                                        "parameters: {pin: {type: string, secret: true}, v: {type: string}}")
                        + "  approval: true\n  kwarg: {a: '${params.pin}', v: '${params.v}'}");
        browser.follow("#save");
        browser.follow("#schedule-deploy");
        assertThat(browser.value("template")).isEqualTo("deploy");

        browser.forgetCookies();
        signIn("/", "oncall");
        browser.follow("#launch-deploy");
        browser.type("p.pin", "s3cret");
        browser.type("p.v", "1.10");
        browser.type("limit_to", "b1, b2");
        browser.follow("#preview");
        assertThat(browser.run("return document.body.outerHTML").toString())
                .contains("Start on 2 minions")
                .doesNotContain("s3cret");
        browser.photograph("launch");
        browser.follow("#start");
        browser.awaitText("#reason", "second person");

        browser.forgetCookies();
        signIn("/", Api.OPERATOR);
        browser.follow("#part-For-your-approval a");
        browser.follow("#review");
        browser.photograph("approve");
        browser.follow("#confirm");
        browser.awaitText("#counts", "2 succeeded");
        assertThat(salt.callsOf("app.deploy").get(1).get("kwarg")).isEqualTo(Json.tree("{a: 's3cret', v: '1.10'}"));
    }
}
