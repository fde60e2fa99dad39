package dev.saltbatch.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.QuickStart;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual's release on two real masters, through the command line, judged by what the states write down. */
class PhasesIT {
    private static final Path MACHINES = Scratch.folder();
    private static final Path LEDGER = MACHINES.resolve("ledger");
    private static final List<String> ALL_OF_IT =
            List.of("eu db-01 schema", "eu web-00 webapp", "eu web-02 webapp", "us web-00 webapp", "us web-02 webapp");
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final Map<String, Lab> LABS = new TreeMap<>();

    private static ServiceProcess service;
    private static Path release;

    @BeforeAll
    static void start() {
        var settings = new HashMap<>(DATABASE.settings());
        for (String region : List.of("eu", "us")) {
            Lab lab = LabOptions.minions(3).withStandInMachines().start();
            LABS.put(region, lab);
            // The minions run on this machine, on which no service may be reloaded.
            assertThat(lab.call(
                                    Json.fields(
                                            "client: 'local', timeout: 60, tgt: 'db-01', fun: 'sys.doc', arg: ['service.reload']"))
                            .toString())
                    .contains("in the lab");
            for (String state : List.of("schema", "webapp")) {
                writeState(
                        lab,
                        state + "/init.sls",
                        region + " $LAB_NAME " + state,
                        "until test -e go; do sleep 0.1; done && test ! -e broken-" + region + "-$LAB_NAME");
                writeState(lab, state + "/previous.sls", region + " $LAB_NAME " + state + ".previous", "true");
            }
            settings.putAll(lab.settings(region, "saltbatch"));
        }
        settings.putAll(Map.of("saltbatch.tokens.ada.secret", "ada", "saltbatch.tokens.ada.role", "operator"));
        service = new ServiceProcess(settings).start();
        release = MACHINES.resolve("release.yaml");
        Scratch.write(
                release,
                Manual.filledIn(
                        Manual.block("docs/guides/release-in-phases.md", "yaml", "masters: [eu, us]"),
                        "lb*",
                        "db-01",
                        "wait_after: 600",
                        "wait_after: 1"));
    }

    private static void writeState(Lab lab, String file, String line, String command) {
        Scratch.write(
                lab.root().resolve("states/" + file),
                "work:\n  cmd.run:\n    - name: cd " + MACHINES + " && echo " + line + " >> ledger && " + command
                        + "\n");
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            service.close();
        }
        LABS.values().forEach(Lab::close);
    }

    @BeforeEach
    void forgetEarlierJobs() throws IOException {
        for (Path file : List.of(
                LEDGER,
                MACHINES.resolve("go"),
                MACHINES.resolve("broken-us-web-02"),
                reloadsOf("eu"),
                reloadsOf("us"))) {
            Files.deleteIfExists(file);
        }
    }

    private static Path reloadsOf(String region) {
        return LABS.get(region).root().resolve("db-01/reloaded");
    }

    private static Shell.Result saltbatch(String token, Object... words) {
        var environment = Json.merged(
                QuickStart.environment(), Map.of("SALTBATCH_URL", service.api().url(), "SALTBATCH_TOKEN", token));
        return Shell.run(
                environment,
                Stream.concat(Stream.of(Path.of("bin/saltbatch").toAbsolutePath()), Stream.of(words))
                        .toArray());
    }

    /** Returns the id of the newest rollout, once the second person has looked at it and approved. */
    private static String approve() {
        String id = Patience.until(
                () -> service.api()
                        .get(Api.ROLLOUTS + "?state=paused")
                        .expect(200)
                        .at("/items/0/id")
                        .asString(""),
                found -> !found.isEmpty());
        assertThat(saltbatch("ada", "show", id).output())
                .contains(
                        "Phase app on master us: state.apply\n  Would run on 2: web-00, web-02",
                        "These phases have no rollback");
        assertThat(saltbatch("ada", "approve", id).exitCode()).isZero();
        return id;
    }

    @Test
    void aKillBetweenTwoPhasesRepeatsNothingAndLeavesNothingOut() throws SQLException {
        var run = CompletableFuture.supplyAsync(
                () -> saltbatch(Api.OPERATOR, "run", "-f", release), work -> new Thread(work).start());
        String id = approve();
        Patience.until(() -> Files.exists(LEDGER));

        try (Connection other = DATABASE.dataSource().getConnection();
                Statement lock = other.createStatement()) {
            other.setAutoCommit(false);
            lock.execute("SELECT FROM rollout WHERE id = '" + id
                    + "' FOR NO KEY UPDATE"); // so the next phase cannot start before the kill
            Scratch.write(MACHINES.resolve("go"), "");
            service.api().finished(id);
            service.kill();
        }
        assertThat(DATABASE.count("batch WHERE rollout = '" + id + "'")).isOne();
        service.start();

        Shell.Result result = run.join();
        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(result.output())
                .containsSubsequence(
                        "== migrate on eu (1 of 5)",
                        "== reload on us (5 of 5)",
                        "Rollout " + id + ": succeeded (7 done)",
                        "approved by ada");
        assertThat(Scratch.read(LEDGER).lines()).containsExactlyElementsOf(ALL_OF_IT);
        assertThat(List.of("eu", "us"))
                .map(region -> Scratch.read(reloadsOf(region)))
                .containsOnly("haproxy\n");
    }

    @Test
    void aFailureInTheSecondRegionUndoesBoth() {
        Scratch.write(MACHINES.resolve("go"), "");
        Scratch.write(MACHINES.resolve("broken-us-web-02"), "");
        var run = CompletableFuture.supplyAsync(
                () -> saltbatch(Api.OPERATOR, "run", "-f", release), work -> new Thread(work).start());
        String id = approve();

        Shell.Result result = run.join();
        assertThat(result.exitCode()).as(result.output()).isOne();
        assertThat(result.output()).contains("Rollout " + id + ": rolled_back (1 done, 5 rolled back, 1 pending)");
        assertThat(Scratch.read(LEDGER).lines())
                .containsExactlyElementsOf(Stream.concat(
                                ALL_OF_IT.stream(),
                                Stream.of(
                                        "us web-02 webapp.previous",
                                        "us web-00 webapp.previous",
                                        "eu web-02 webapp.previous",
                                        "eu web-00 webapp.previous",
                                        "eu db-01 schema.previous"))
                        .toList());
        assertThat(reloadsOf("us")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "web-00, has a target of its own",
        "--batch=5, has its own batch",
        "--set=arg=other, has its own arg",
        "--set=steps=[], has its own fun",
        "--set=wait_for_down=60, has its own subset"
    })
    void aFlagThatAPhaseWouldNotHeedIsRefused(String flag, String problem) {
        Shell.Result result = saltbatch(Api.OPERATOR, "run", "-f", release, flag);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output()).contains("Phase migrate " + problem);
    }

    @Test
    void aMistakeInTheLastPhaseIsRefusedWithItsLine() {
        Path wrong = MACHINES.resolve("wrong.yaml");
        String text = Scratch.read(release).replace("arg: [haproxy]", "args: [haproxy]");
        Scratch.write(wrong, text);

        Shell.Result result = saltbatch(Api.OPERATOR, "run", "-f", wrong);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.output())
                .contains(
                        "wrong.yaml, line "
                                + text.substring(0, text.indexOf("args:"))
                                        .lines()
                                        .count() + ": phases[2].args",
                        "phase \"reload\"");
        assertThat(LEDGER).doesNotExist();
    }
}
