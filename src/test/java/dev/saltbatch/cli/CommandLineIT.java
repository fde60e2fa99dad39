package dev.saltbatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.QuickStart;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TlsProxy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The command line as a process, through its launcher, against real Salt. */
class CommandLineIT {
    private static final String LAUNCHER =
            Path.of("bin/saltbatch").toAbsolutePath().toString();

    private final Api api = ServiceProcess.shared().api();
    private final Map<String, String> environment =
            Json.merged(QuickStart.environment(), Map.of("SALTBATCH_URL", api.url(), "SALTBATCH_TOKEN", Api.OPERATOR));

    @AutoClose
    private final Ledger ledger = new Ledger();

    private Shell.Result saltbatch(String words, String... more) {
        return Shell.run(
                environment,
                Stream.of(new String[] {LAUNCHER}, words.split(" ", -1), more)
                        .flatMap(Stream::of)
                        .toArray());
    }

    private String output(int exitCode, String words, String... more) {
        Shell.Result result = saltbatch(words, more);
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run -b 50% -L web-00,db-01 test.ping         | 0 | succeeded (2 succeeded)
            run -b 1 -E web-0[0] state.apply failing     | 1 | ID: this-state-fails
            run -b 0 * test.ping                         | 2 | would never start a minion
            run -b 1 -L -G a test.ping                   | 2 | mutually exclusive
            run -b 1 -L web-00,typo test.ping            | 3 | typo: down
            preview -b 1,2 -G rack:r1 a.b --set limit_to=db-01,db-05 | 0 | Stage 2, window 2: db-05
            show 20200101000000000000                    | 2 | There is no batch
            completion                                   | 0 | complete -F _complete_saltbatch
            run -b 1 web-00 test.echo hello --out txt    | 0 | web-00: hello
            run -b 1 web-00 test.ping --out=yaml -v      | 0 | web-00: true
            run -b 1 web-00 test.ping,test.echo ,x -s --out json | 0 | {"web-00":{"test.ping":true,"test.echo":"x"}}
            run -b 1 web-00 test.echo x --out json --no-color    | 0 | "returns":{"web-00":"x"}
            run --subset 1 -P id:web-0[02] test.ping     | 0 | (1 succeeded, 1 skipped)
            run -b 9 -E web-0[024] test.ping --summary   | 0 | succeeded: 3 minions (web-00, web-02, web-04)
            run -b 1 web-00 state.apply working --state-output=terse | 0 | Result: Changed
            run -b 1 web-00 test.ping -l debug           | 2 | Use -v
            masters                                      | 0 | default: connected by sse
            run --for-real                               | 2 | --from and --for-real go together
            run --from 1 --for-real -b 2                 | 2 | repeats the dry run's own request
            run -b 1 web-00 test.ping -a pam             | 2 | Set SALTBATCH_TOKEN
            """)
    void theExitCodeTellsTheOutcome(String words, int exitCode, String text) {
        assertThat(output(exitCode, words)).contains(text).doesNotContain("\033");
    }

    @Test
    void aCommandThatBeginsWithAnAssignmentRunsUnderItsKeyword() {
        assertThat(output(2, "run -b 1 web-00 cmd.run", "WORD=kept printenv WORD"))
                .contains("would get no command");
        assertThat(output(0, "run -b 1 --out txt web-00 cmd.run", "cmd=WORD=kept printenv WORD"))
                .contains("web-00: kept");
    }

    @Test
    void withoutTheServiceOrAGoodTokenItSaysWhatToCheck() {
        Shell.Result away = Shell.run(
                Json.merged(environment, Map.of("SALTBATCH_URL", "http://127.0.0.1:" + Scratch.port())),
                LAUNCHER,
                "list");
        Shell.Result refused =
                Shell.run(Json.merged(environment, Map.of("SALTBATCH_TOKEN", "wrong")), LAUNCHER, "pause", "1");

        assertThat(List.of(away.exitCode(), refused.exitCode())).containsExactly(5, 2);
        assertThat(away.output() + refused.output()).contains("Check SALTBATCH_URL", "does not accept SALTBATCH_TOKEN");
    }

    @Test
    void aFileIsRunItsReturnsAreHarmlessAndItsMistakesHaveALine() {
        String yaml = "\uFEFFtgt: web-00\r\nbatch: 1\r\nfun: test.echo\r\narg: [\"a\\e[2Jb\"]\r\n";
        Path file = Scratch.write(Scratch.folder().resolve("rollout.yaml"), yaml);

        String jid =
                lastLineOf(output(0, "run --out json -f " + file)).get("jid").asString();

        assertThat(output(0, "results " + jid)).isEqualTo("web-00: succeeded\n    ab\n");
        assertThat(Json.strict(output(0, "results --out json " + jid))
                        .get("return")
                        .asString())
                .isEqualTo("a\033[2Jb");
        assertThat(output(2, "run -f " + Scratch.write(file, yaml + "max_failure: 1\r\n")))
                .contains("line 5: max_failure", "max_failures");
    }

    @Test
    void aBatchIsSteeredAndCtrlCOnlyDetaches() throws Exception {
        String jid = output(
                        0,
                        "run --async -b 1 -L web-00,web-02,web-04 lab.work median=0 ledger=" + ledger.path(),
                        "gated=[web-00, web-02]")
                .strip();
        Path seen = Scratch.folder().resolve("terminal");
        // Python gives it a terminal, and there the byte 3 is Ctrl-C.
        var builder = new ProcessBuilder(
                        "python3",
                        "-c",
                        "import os, pty, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL);"
                                + " sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))",
                        LAUNCHER,
                        "watch",
                        jid)
                .redirectOutput(seen.toFile());
        builder.environment().putAll(environment);
        Process watcher = builder.start();
        Patience.until(() -> Scratch.read(seen).contains("] 0/3 1 running, 2 queued"));
        watcher.getOutputStream().write(3);
        watcher.getOutputStream().flush();
        assertThat(watcher.waitFor()).isEqualTo(130);
        assertThat(Scratch.read(seen)).contains("saltbatch watch " + jid, "saltbatch cancel " + jid);

        output(0, "pause " + jid);
        output(0, "resize " + jid + " 2");
        output(0, "resume " + jid);
        ledger.awaitStarts(2);
        output(0, "cancel " + jid);
        api.awaitValue(jid, "/state", "stopping");
        ledger.openGate();

        assertThat(output(4, "watch " + jid)).contains("web-02: succeeded", "cancelled (2 succeeded, 1 skipped)");
        assertThat(output(0, "show " + jid)).contains("Changed batch to 2. (portal)");
        assertThat(output(0, "list --state cancelled")).startsWith(jid);
        assertThat(output(0, "retry " + jid)).contains("web-04: succeeded");
        assertThat(ledger.started()).containsExactly("web-00", "web-02", "web-04");
    }

    /** Of the first batch that the output names. */
    private static String jidIn(String output) {
        return output.replaceFirst("(?s).*?Batch (\\d+) .*", "$1");
    }

    private static JsonNode lastLineOf(String output) {
        return Json.strict(output.lines().reduce((first, last) -> last).orElseThrow());
    }

    /** It fails on web-02 while that file is missing, and is then rolled back with that function. */
    private static Path release(Path mended, String undo) {
        return Scratch.write(Scratch.folder().resolve("release.yaml"), """
        tgt: [web-00, web-02]
        batch: 1
        batch_delay: 0
        failhard: true
        on_failure: rollback
        steps:
          - {name: install, fun: test.echo, arg: [new]}
          - {fun: cmd.run, arg: ['test {{ grains.id }} = web-00 -o -e %s'], kwarg: {template: jinja}}
        rollback: [{fun: %s}]
        """.formatted(mended, undo));
    }

    @Test
    void aRolloutIsFollowedThroughItsRollbackAndReadsSucceededOnceARetryHasMendedIt() {
        Path mended = Scratch.folder().resolve("mended");
        String run = output(1, "run --set metadata.ticket=OPS-27 -f " + release(mended, "test.true"));
        String id = jidIn(run);
        assertThat(run)
                .containsSubsequence(
                        "web-02: failed",
                        "rolls back 2 minions",
                        "web-02: succeeded",
                        "Rollout " + id + ": rolled_back (2 rolled back)",
                        "Asked for by portal.");
        assertThat(output(0, "results --step install --out txt " + id))
                .matches("These are the results of this batch alone\\..*\nweb-00: new\nweb-02: new\n");
        assertThat(output(0, "rollback " + id)).contains("No minion is left to roll back, so nothing is started.");

        Scratch.write(mended, "");
        assertThat(output(0, "retry --states rolled_back " + id))
                .contains("Rollout " + id + ": succeeded (2 done)")
                .doesNotContain("rolls back");
        assertThat(output(0, "list --metadata ticket=OPS-27").lines())
                .singleElement()
                .asString()
                .startsWith(id + "  succeeded");
        assertThat(Json.strict(output(0, "list --out json --fun *test.true*")))
                .extracting(batch ->
                        batch.get("kind").asString() + " " + batch.get("state").asString())
                .containsExactly("retry succeeded", "rollback succeeded", "first failed");
        assertThat(output(0, "show " + id))
                .containsSubsequence(
                        "succeeded (2 done)",
                        "asked by       portal",
                        "first batch    " + id + "  failed",
                        "rollback  ",
                        "retry  ");
        assertThat(output(0, "report " + id).lines().skip(1))
                .hasSize(2)
                .allMatch(line -> line.contains("\"done\"") && line.contains("\"portal\""));
        assertThat(Json.strict(output(0, "report --out json --standing done " + id)))
                .hasSize(2);
    }

    @Test
    void aRollbackThatFailsExitsWith6AndItsReturnsAreKeptApartFromTheJobs() {
        JsonNode batch = lastLineOf(
                output(6, "run --out json -f " + release(Scratch.folder().resolve("never"), "test.exception")));

        assertThat(batch.get("state").asString()).isEqualTo("failed");
        assertThat(batch.get("returns").toString()).contains("web-00", "web-02").doesNotContain("Test Exception");
        assertThat(batch.at("/rollout_status/state").asString()).isEqualTo("rollback_failed");
        assertThat(batch.at("/later_batches/0/returns/web-00").asString()).contains("Test Exception");
        assertThat(output(6, "watch --out txt " + batch.get("jid").asString()))
                .contains("rollback_failed")
                .containsOnlyOnce("web-00: ");
    }

    @Test
    void aWaitForDownMinionsIsFollowedThroughItsCatchUpAndSteeredByTheRolloutsId() {
        String id = output(
                        0,
                        "run --async -b 1 -L web-00,web-02,gone-00 test.echo x -t 1 --wait-for-down 3600 --set count_as_down=web-02,gone-00")
                .strip();
        var watched = CompletableFuture.supplyAsync(() -> output(4, "watch " + id));
        Patience.until(() -> {
            Lab.shared().awaitAnswer("web-02"); // any word of a minion shows that it is back
            JsonNode rollout = api.get("/api/v1/rollouts/" + id).expect(200);
            return rollout.at("/counts/done").asInt() == 2
                    && rollout.get("state").asString().equals("waiting_for_down");
        });

        assertThat(output(2, "resize " + id + " 2")).contains("no batch under way");
        assertThat(output(0, "pause " + id)).startsWith("Rollout " + id + ": paused");
        assertThat(output(0, "cancel --comment Retired " + id)).contains("cancelled (2 done, 1 pending)");
        assertThat(List.of(watched.join(), output(4, "watch " + id)))
                .allSatisfy(told -> assertThat(told)
                        .containsSubsequence(
                                "web-02: down",
                                "Waiting for 2 minions",
                                "1 minion came back",
                                "web-02: succeeded",
                                "(portal): Retired",
                                "Rollout " + id + ": cancelled"));
        assertThat(lastLineOf(output(4, "watch -s --out json " + id))
                        .get("web-02")
                        .asString())
                .isEqualTo("x");
    }

    @Test
    void theApproverIsNamedAtTheEndInTheListAndByShow() {
        String id = api.submit("tgt: 'web-00', fun: 'test.ping', batch: 1, approval: true");
        api.awaitValue(id, "/reason_code", "awaiting_approval");
        Shell.run(
                Json.merged(environment, Map.of("SALTBATCH_TOKEN", ServiceProcess.APPROVER)),
                LAUNCHER,
                "approve",
                id,
                "--comment",
                "Go");

        assertThat(output(0, "show " + id)).containsPattern("approved by +bob at \\S+: Go");
        assertThat(output(0, "watch " + id)).endsWith("Asked for by portal, and approved by bob.\n");
        assertThat(output(0, "list --approved-by b*")).startsWith(id).endsWith("(approved by bob)\n");
    }

    @Test
    void aDryRunIsRepeatedForRealOnceAndOnTheMinionsThatItDrew() {
        String dry = jidIn(output(
                0,
                "run --subset 2 -G site:row:* state.apply ledger test=True",
                "pillar={work: {median: 0, ledger: " + ledger.path() + "}}"));
        List<String> drawn = ledger.started();

        String real = output(0, "run --for-real --from " + dry);

        assertThat(real).contains("succeeded (2 succeeded)").doesNotContain("dry run");
        assertThat(output(0, "run --async --for-real --from " + dry)).contains("no second one is started", jidIn(real));
        assertThat(ledger.started())
                .hasSize(4)
                .containsOnlyElementsOf(drawn)
                .filteredOn(drawn.get(0)::equals)
                .hasSize(2);
    }

    @Test
    void whatIsTypedUnderCronIsWhatRuns() {
        String script = "exec " + LAUNCHER
                + " run -b 1 web-00 test.arg %Y '{{ x }}' \"$(printf '\\303\\251')\" 12345678.0 'k={\"u\":\"a\\/b\"}'";
        Shell.Result result = Shell.run(Json.merged(environment, Map.of("LC_ALL", "C")), "sh", "-c", script);

        JsonNode returned = api.minion(result.output().replaceFirst("(?s).*?Batch (\\d+) .*", "$1"), "web-00")
                .get("return");
        assertThat(returned.get("args")).isEqualTo(Json.tree("['%Y', '{{ x }}', 'é', 12345678.0]"));
        assertThat(returned.at("/kwargs/k/u").asString()).isEqualTo("a/b");
        assertThat(output(2, "run -b 1 web-00 test.arg", "k={80: http}")).contains("key that is not a text");
    }

    @Test
    void aLostReplyStartsNoSecondBatch() throws IOException {
        try (var link = new TcpProxy(URI.create(api.url()).getPort())) {
            link.mute();
            var command = CompletableFuture.supplyAsync(() -> Shell.run(
                    Json.merged(environment, Map.of("SALTBATCH_URL", "http://127.0.0.1:" + link.port())),
                    LAUNCHER,
                    "run",
                    "-b",
                    "1",
                    "web-00",
                    "lab.work",
                    "median=0",
                    "ledger=" + ledger.path()));
            Patience.until(link::hasDropped);
            link.cut();
            link.unblock();

            String output = command.join().output();
            assertThat(output).contains("succeeded");
            output(
                    0,
                    "run -b 1 web-00 lab.work median=0 ledger=" + ledger.path(),
                    output.replaceFirst("(?s).*(--idempotency-key) (\\S+).*", "$1=$2"));
            assertThat(ledger.started()).containsExactly("web-00");
        }
    }

    @Test
    void theFlagMakesADryRunOfAFileAndSaysWhatItLeavesOut() {
        Path touched = Scratch.folder().resolve("touched");
        Path file = Scratch.write(
                Scratch.folder().resolve("request.yaml"),
                "tgt: web-00\nbatch: 1\nsteps:\n  - {fun: state.single, arg: [file.touch, %s]}\n  - {fun: file.touch, arg: [%1$s]}\n"
                        .formatted(touched));

        assertThat(output(0, "preview --dry-run -f " + file)).contains("leaves out step 2, file.touch");
        assertThat(output(0, "run --dry-run -f " + file)).contains("This is a dry run", "Would change: 1");
        assertThat(touched).doesNotExist();
    }

    @Test
    void aDryRunSaysSoAndItsRequestAndSummaryCanBeReadBack() {
        Path file = Scratch.write(Scratch.folder().resolve("out"), "earlier");
        String jid = output(
                        0,
                        "run -b 2 --set metadata.ticket=OPS-1 --set metadata.v=1.10 --name Trial --out-file " + file
                                + " -L",
                        "web-00\nweb-02",
                        "state.apply",
                        "working",
                        "test=True",
                        "pillar={token: hunter2}")
                .replaceFirst("(?s).*?Batch (\\d+) .*", "$1");

        assertThat(Scratch.read(file))
                .startsWith("This is a dry run")
                .contains("web-02: succeeded  (dry run)", "Would change: 1");
        assertThat(output(0, "show " + jid))
                .contains("\"ticket\":\"OPS-1\"", "\"v\":\"1.10\"", "\"token\":\"********\"");
        assertThat(output(2, "run -f " + Scratch.write(file, output(0, "request " + jid))))
                .contains("is masked");
        assertThat(output(0, "summary " + jid)).contains("would change: this-state-works in working on 2 minions");
        assertThat(output(0, "list --name tria --user portal --minion web-*"))
                .containsSubsequence(jid, "portal", "default", "dry run of state.apply");
    }

    @Test
    void aPrivateCaIsTrustedOnlyIfItIsGiven() {
        int port = Scratch.port();
        try (Daemon unused = TlsProxy.beforeService(port, URI.create(api.url()).getPort())) {
            var secure = Json.merged(environment, Map.of("SALTBATCH_URL", "https://127.0.0.1:" + port));
            assertThat(Shell.run(secure, LAUNCHER, "masters").output()).contains("set SALTBATCH_CA_FILE");
            assertThat(Shell.run(
                                    Json.merged(
                                            secure,
                                            Map.of(
                                                    "SALTBATCH_CA_FILE",
                                                    Certificate.loopback().pem().toString())),
                                    LAUNCHER,
                                    "masters")
                            .output())
                    .contains("default: connected");
        }
    }

    @ParameterizedTest
    @CsvSource({"working, true", "failing, false"})
    void theManualsCiJobFailsWhenTheBatchDoes(String states, boolean succeeds) {
        String job = Manual.filledIn(
                Manual.block("docs/guides/start-from-a-pipeline.md", "sh", "CI_PIPELINE_ID"),
                "webapp",
                states,
                "web*",
                "web-00");
        Shell.Result build = Shell.run(
                Json.merged(
                        environment,
                        Map.of(
                                "CI_PIPELINE_ID",
                                states,
                                "PATH",
                                Path.of(LAUNCHER).getParent() + ":" + System.getenv("PATH"))),
                "sh",
                "-c",
                job);
        assertThat(build.exitCode()).as(build.output()).isEqualTo(succeeds ? 0 : 1);
    }

    @Test
    void aCalendarIsStoredAndAFreezeHoldsABatchUntilItIsEnded() {
        Path file = Scratch.write(
                Scratch.folder().resolve("nights.yaml"),
                Manual.block("docs/guides/keep-to-a-calendar.md", "yaml", "zone"));
        assertThat(output(0, "calendar put nights -f " + file)).startsWith("Window from");
        assertThat(output(0, "preview -b 1 web-00 test.ping --set calendar=nights"))
                .contains("Window from");
        assertThat(output(2, "run -b 1 web-00 test.ping --set calendar=nihgts")).contains("Did you mean \"nights\"");
        output(0, "calendar delete nights");

        String jid;
        try {
            assertThat(output(0, "freeze --comment Incident")).contains("Frozen by portal: Incident");
            jid = output(0, "run --async -b 1 web-00 lab.work median=0 ledger=" + ledger.path())
                    .strip();
            api.awaitValue(jid, "/reason_code", "frozen");
            assertThat(ledger.started()).isEmpty();
        } finally {
            output(0, "unfreeze");
        }
        output(0, "watch " + jid);
    }

    @Test
    void aFileIsAppliedLaunchedAndPrintedBack() {
        String text = Manual.block("docs/guides/let-others-launch.md", "yaml", "kind: template");
        Path file = Scratch.write(Scratch.folder().resolve("release.yaml"), text.replace("mon-fri", "someday"));
        assertThat(output(2, "apply -f " + file)).contains("release.yaml, line 19: cron: ");
        Scratch.write(file, text);
        List<String> outputs = Manual.filledIn(
                        Manual.block("docs/guides/let-others-launch.md", "sh", "apply"), "release.yaml", file)
                .lines()
                .map(line -> output(0, line.replace("saltbatch ", "")))
                .toList();

        assertThat(outputs.get(1)).contains("template release: created", "schedule nightly: created");
        assertThat(output(0, "apply -f " + Scratch.write(file, outputs.get(3))))
                .contains("unchanged")
                .doesNotContain(": changed");
        String jid = outputs.get(2).strip();
        api.awaitValue(jid, "/reason_code", "awaiting_approval");
        assertThat(output(0, "show " + jid)).contains("\"version\":\"1.10\"", "Would run on 4");
        assertThat(output(2, "approve " + jid)).contains("another operator");
        output(0, "refuse " + jid);
        output(0, "schedule delete nightly");
    }
}
