package dev.saltbatch.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Bus;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.lab.Venv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import tools.jackson.databind.JsonNode;

/** What real Salt calls a success although the work did not happen. db-01 has {@code test: True}, and web-02 {@code sudo_user}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VerdictsIT {
    private static final String QUICK =
            "batch: 1, batch_presence_ping_timeout: 60, timeout: 0, gather_job_timeout: 1, lost_after: 120, ";

    private final Path folder = Scratch.folder();

    @AutoClose
    private Lab lab;

    @AutoClose
    private ServiceInJvm service;

    private Api api;

    @BeforeAll
    void start() {
        lab = LabOptions.minions(3)
                .withStandInMachines()
                .withLeastRights("system.reboot", "test.echo")
                .set("db-01", "test: true")
                .set("web-02", Map.of("sudo_user", System.getProperty("user.name")))
                .start();
        for (String minion : List.of("web-00", "web-02")) {
            assertThat(lab.call(Json.fields("client: 'local', timeout: 60, tgt: '" + minion
                                    + "', fun: 'sys.doc', arg: ['system.reboot', 'pkg.install']"))
                            .path(minion))
                    .as("nothing real is rebooted or installed")
                    .hasSize(2)
                    .allMatch(doc -> doc.asString().contains("in the lab"));
        }
        service = new ServiceInJvm(TestDatabase.create(), Json.merged(lab.settings(), lab.settings("least", "least")));
        api = service.api();
    }

    private JsonNode run(String minion, String job) {
        String jid = api.submit(QUICK + "tgt: '" + minion + "', " + job);
        api.finished(jid);
        return api.minion(jid, minion);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fun: 'cmd.script', arg: ['salt://nope.sh']                     | could not be fetched
            fun: 'cmd.script_retcode', arg: ['salt://nope.sh']             | exit code
            fun: 'cmd.run', arg: ['sleep 30'], kwarg: {timeout: 1}         | ran into its timeout
            fun: 'cmd.run_all', arg: ['sleep 30'], kwarg: {timeout: 1}     | exit code
            fun: 'cmd.tty', arg: ['nope', 'hello']                         | could not be written
            fun: 'file.chown', arg: ['/no/such', 'root', 'root']           | does not exist
            fun: 'cp.get_file', arg: ['salt://nope', '/no/such']           | Nothing was copied
            fun: 'cp.get_dir', arg: ['salt://nope', '/no/such']            | Nothing was copied
            fun: 'state.run_request'                                       | no such request
            fun: 'state.apply', arg: ['working', 'mock=True']              | only tested
            fun: 'file.file_exists', arg: ['/no/such'], failhard: true     | returned false
            """)
    void aFailureWithRetcodeZeroIsAFailure(String job, String why) {
        JsonNode minion = run("web-00", job);

        assertThat(minion.get("retcode").asInt()).isZero();
        assertThat(minion.get("state").asString()).as(minion.toString()).isEqualTo("failed");
        assertThat(minion.get("reason").asString()).contains(why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            onlyif: 'tesst -e /'                                      | failed/condition_failed
            onlyif: 'command -v no-such-program'                      | succeeded/passed_over
            unless: {fun: 'http.query', arg: ['http://127.0.0.1:FREE']} | succeeded
            """)
    void aConditionThatWentWrongPassesNoWorkOver(String condition, String outcome) {
        String step = "{fun: 'test.ping', " + condition.replace("FREE", Integer.toString(Scratch.port())) + "}";

        assertThat(Api.outcome(run("web-00", "steps: [" + step + "]"))).isEqualTo(outcome);
    }

    @Test
    void aPlainQuestionMayBeAnsweredWithNo() {
        assertThat(Api.outcome(run("web-00", "fun: 'file.file_exists', arg: ['/no/such']")))
                .isEqualTo("succeeded");
    }

    @Test
    void aDisabledHighstateHasFailed() {
        run("web-00", "fun: 'state.disable', arg: ['highstate']");

        assertThat(run("web-00", "fun: 'state.apply'").get("reason").asString()).contains("highstate is disabled");
    }

    @Test
    void aMinionThatOnlyTestsSucceedsOnlyInADryRun() {
        Path file = folder.resolve("never-made");
        String job = "fun: 'state.single', arg: ['file.touch', '" + file + "']";

        assertThat(Api.outcome(run("db-01", job))).isEqualTo("failed/only_tested");
        assertThat(Api.outcome(run("db-01", job + ", dry_run: true"))).isEqualTo("succeeded");
        assertThat(file).doesNotExist();
    }

    @Test
    void aHealthCheckIsTriedAgainUntilItPasses() {
        var calls = new AtomicInteger();
        Path ready = folder.resolve("ready");
        DisposableServer app = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) ->
                        response.status(calls.incrementAndGet() < 3 ? 503 : 200).send())
                .bindNow();
        try {
            String jid = api.submit(Json.merged(
                    Json.fields(QUICK + "tgt: 'web-00', retry_delay: 0"),
                    Json.yaml(Manual.filledIn(
                            Manual.block("docs/guides/test-and-check.md", "yaml", "http.query"),
                            "localhost:8080",
                            "127.0.0.1:" + app.port(),
                            "/run/webapp.pid",
                            ready))));
            Patience.until(() ->
                    api.get(Api.BATCHES + "/" + jid + "/minions/web-00").body().contains("returned_false"));
            Scratch.write(ready, "");

            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
            assertThat(calls).hasValue(3);
        } finally {
            app.disposeNow();
        }
    }

    /** Waits until the minion has said what it is twice more, so that the first answer has been weighed. */
    private void assertStillRestarting(String jid, String minion) {
        try (var bus = new Bus(lab)) {
            Patience.until(() -> bus.tagged("salt/job/\\d+/ret/" + minion).stream()
                                    .filter(event -> event.get("fun").asString().equals("status.uptime"))
                                    .count()
                            >= 2
                    || api.minion(jid, minion).hasNonNull("finished_at"));
        }
        assertThat(Api.outcome(api.minion(jid, minion))).isEqualTo("running/restarting");
    }

    private String restartStep(String minion, String job) {
        String jid = api.submit(QUICK + "master: 'least', tgt: '" + minion + "', " + job);
        api.awaitOutcome(jid, minion, "running/restarting");
        Patience.until(() -> api.minion(jid, minion).hasNonNull("retcode"));
        return jid;
    }

    @Test
    void onlyANewBootEndsAReboot() {
        String jid = restartStep("web-00", "fun: 'system.reboot'");

        lab.restart("web-00");
        assertStillRestarting(jid, "web-00");
        Scratch.write(lab.root().resolve("web-00/booted"), "");

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
    }

    @Test
    void underSudoUserOnlyANewProcessEndsARestart() {
        Map<String, Object> pid =
                Json.fields("client: 'local', timeout: 60, tgt: 'web-02', fun: 'grains.get', arg: ['pid']");
        assertThat(lab.call(pid)).as("the grain changes with each call").isNotEqualTo(lab.call(pid));
        String jid = restartStep("web-02", "fun: 'test.echo', arg: ['x'], restarts: true");

        assertStillRestarting(jid, "web-02");
        lab.kill("web-02");
        lab.start("web-02");

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
    }

    /** The test is the package and its unit here: it ends the minion with its job, and starts the newer Salt. */
    @Test
    void theCookbookUpgradesSaltItself() throws IOException {
        Path ownSalt = Scratch.write(
                lab.root().resolve("web-00/salt"), Venv.salt("3006.29").toString());
        Path installing = lab.root().resolve("web-00/installing");
        lab.restart("web-00");
        assertThat(run("web-00", "fun: 'test.version'").get("return").asString())
                .isEqualTo("3006.29");
        Map<String, Object> recipe = Json.merged(
                Json.fields(QUICK + "tgt: 'x'"),
                Json.yaml(Manual.filledIn(
                        Manual.block("docs/guides/patch-and-reboot.md", "yaml", "salt-upgrade"), "'*'", "web-00")));

        String jid = api.submit(recipe);
        Patience.until(() -> Scratch.read(installing).equals("salt-minion 3008.4"));
        lab.kill("web-00");
        Scratch.write(ownSalt, Venv.salt("3008.4").toString());
        lab.start("web-00");
        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");

        Files.delete(installing);
        String again = api.submit(recipe);
        api.finished(again);
        assertThat(Api.outcome(api.minion(again, "web-00"))).isEqualTo("succeeded/passed_over");
        assertThat(installing).doesNotExist();
    }
}
