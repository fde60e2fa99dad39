package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Browser;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Tools;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A browser that is signed in as the operator portal, and a second operator, bob, who uses the API. Jobs end at once, unless they sleep. */
abstract class InBrowser {
    static final String ROOT = "/api/v1";

    static SimulatedSaltApi salt;
    /** For a request that targets a minion which is down. */
    static final String SHORT_PING = "batch_presence_ping_timeout: 2, ";

    static TestDatabase database;
    static ServiceInJvm service;
    static Browser browser;
    static Api api;
    static Api bob;

    @BeforeAll
    static void start() throws IOException {
        salt = new SimulatedSaltApi(List.of("lb1"));
        database = TestDatabase.create();
        service = new ServiceInJvm(
                database,
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "saltbatch.tokens.bob.secret",
                                "bob",
                                "saltbatch.tokens.bob.role",
                                "operator",
                                "saltbatch.tokens.oncall.secret",
                                "oncall",
                                "saltbatch.tokens.oncall.role",
                                "launcher",
                                "saltbatch.tokens.oncall.templates",
                                "doomed")));
        api = service.api();
        bob = new Api(service.url(), "bob");
        browser = Tools.orSkip(() -> new Browser(service.url()));
        browser.useZone("UTC");
        signIn("/");
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
        service.close();
        salt.close();
    }

    @BeforeEach
    void jobsEndAtOnceUnlessTheySleep() {
        jobs((job, minion) -> SimulatedMaster.Work.taking(
                job.fun().equals("test.sleep") ? 3_600_000 : 0, "out", job.fun().equals("test.fail") ? 1 : 0));
    }

    @AfterEach
    void nothingWasBlockedOrThrown() {
        assertThat(browser.errors()).isEmpty();
    }

    static void jobs(BiFunction<SimulatedMaster.Job, String, SimulatedMaster.Work> work) {
        salt.with(master -> master.work = work);
    }

    static void signIn(String page) {
        browser.open(page);
        browser.type("password", Api.OPERATOR);
        browser.follow("button.primary");
    }

    /** Adds minions that no other test has, from prefix1 on, and returns their target. */
    static String fleet(String prefix, int count) {
        salt.with(master -> IntStream.rangeClosed(1, count).forEach(number -> master.add(prefix + number)));
        return "tgt: '" + prefix + "*', ";
    }

    static void setUp(String minion, boolean up) {
        salt.with(master -> master.minions.get(minion).up = up);
    }

    static String submit(Api by, String fields) {
        return by.submit("batch_delay: 0, exclusive: false, " + fields);
    }

    static JsonNode store(Api by, String path, String fields) {
        return by.send("PUT", ROOT + path, Json.fields(fields)).expect(200);
    }

    static JsonNode read(String path) {
        return api.get(ROOT + path).expect(200);
    }

    /** The minions that have been sent that function. */
    static List<String> ran(String function) {
        return salt.callsOf(function).stream()
                .flatMap(call -> Json.texts(call.get("tgt")).stream())
                .sorted()
                .toList();
    }

    static String shownJid() {
        return browser.path().replace("/batches/", "");
    }

    static String inHours(int hours) {
        return LocalDateTime.now(ZoneOffset.UTC)
                .plusHours(hours)
                .truncatedTo(ChronoUnit.MINUTES)
                .toString();
    }
}
