package dev.saltbatch.salt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Venv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Hosts behind a private sshd, and real minions, on a master that is set up as the salt-ssh page says. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SshIT {
    private Lab lab;
    private ServiceProcess service;
    private Api api;
    private List<String> fromTheLabsOwnPings;

    String saltVersion() {
        return Venv.SALT_VERSION;
    }

    @BeforeAll
    void start() {
        lab = LabOptions.minions(2)
                .sshHosts(3)
                .salt(saltVersion())
                .set(
                        "master",
                        Json.yaml(Manual.filledIn(
                                Manual.block("docs/guides/reach-hosts-over-ssh.md", "yaml", "rosters"),
                                "/etc/salt/roster.d",
                                Scratch.folder(),
                                "ssh]",
                                "ssh, local]")))
                .start();
        fromTheLabsOwnPings = filesWithThePassword();
        var settings = lab.settings();
        settings.put("saltbatch.masters.default.ssh-ping-timeout", "60");
        service = new ServiceProcess(settings).start();
        api = service.api();
    }

    @AfterAll
    void stop() {
        if (service != null) {
            service.close();
        }
        if (lab != null) {
            lab.close();
        }
    }

    private String end(String jid, String name) {
        JsonNode minion = api.minion(jid, name);
        return minion.path("state").asString() + " "
                + minion.path("reason_code").asString("") + " "
                + minion.path("reason").asString("");
    }

    @Test
    void aHostThatCannotBeReachedIsDownWithItsCauseAndArgumentsArriveUnchanged() {
        String jid = api.submit(
                "transport: 'ssh', batch: 2, tgt: ['ssh-00', 'bad-port', 'bad-key', 'bad-host-key', 'bad-python', 'not-in-roster'],"
                        + " fun: 'test.arg_clean', arg: ['12', 'a: b # c', {k: [1]}], kwarg: {n: 1, text: '1'}");

        assertThat(Api.outcome(api.finished(jid))).startsWith("partial");
        assertThat(end(jid, "bad-port")).startsWith("down ssh_failed").contains("refused");
        assertThat(end(jid, "bad-key")).startsWith("down ssh_failed").contains("denied");
        assertThat(end(jid, "bad-host-key")).startsWith("down ssh_failed").containsPattern("unknown|does not know");
        assertThat(end(jid, "bad-python")).startsWith("down ssh_failed").contains("Python");
        assertThat(end(jid, "not-in-roster")).startsWith("down unknown_minion");
        assertThat(api.minion(jid, "ssh-00").get("return"))
                .isEqualTo(new JsonMapper()
                        .valueToTree(Json.fields("args: ['12', 'a: b # c', {k: [1]}], kwargs: {n: 1, text: '1'}")));
    }

    @Test
    @Tag("matrix")
    void aRestartIsKnownByTheBootIdAndAFailedJobIsNoFailedConnection() {
        String reboot = "date +%N > " + lab.root().resolve("ssh/ssh-00/boot_id");
        String jid = api.submit("transport: 'ssh', batch: 1, tgt: 'ssh-00', steps: [{fun: 'cmd.shell', arg: ['" + reboot
                + "'], restarts: true}, {fun: 'cmd.shell', arg: ['echo no; exit 3']}]");

        api.finished(jid);
        assertThat(end(jid, "ssh-00")).startsWith("failed job_failed").contains("Step 2");
    }

    @Test
    void hostsAndMinionsShareOneWindowAcrossAKillOfTheServiceAndARestartOfSaltApi() {
        var ledger = new Ledger();
        List<String> names = List.of("ssh-00", "db-01", "ssh-01", "web-00");
        String jid =
                api.submit("transport: 'both', batch: 2, order: 'given', tgt: ['ssh-00', 'db-01', 'ssh-01', 'web-00'], "
                        + ledger.work("median: 0, gated: ['ssh-00', 'db-01']"));
        ledger.awaitStarts(2);

        service.kill();
        ledger.openGate();
        String ofHost = Patience.until(() -> cachedJobOf("ssh-00"), Objects::nonNull);
        lab.kill("api");
        lab.start("api");
        service.start();

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");
        assertThat(ofHost).isNotEqualTo(jid);
        assertThat(ledger.started()).containsExactlyInAnyOrderElementsOf(names);
        assertThat(ledger.peak()).isEqualTo(2);
        assertThat(filesWithThePassword()).containsExactlyInAnyOrderElementsOf(fromTheLabsOwnPings);
    }

    private List<String> filesWithThePassword() {
        return Shell.run(Map.of(), "grep", "-rl", Lab.PASSWORD, lab.root().resolve("master/cache"))
                .output()
                .lines()
                .toList();
    }

    private String cachedJobOf(String host) throws IOException {
        try (Stream<Path> files = Files.walk(lab.root().resolve("master/cache/jobs"))) {
            for (Path result :
                    files.filter(file -> file.endsWith(host + "/return.p")).toList()) {
                Path job = result.getParent().getParent();
                if (Files.readString(job.resolve(".load.p"), ISO_8859_1).contains("lab.work")) {
                    return Files.readString(job.resolve("jid"));
                }
            }
            return null;
        }
    }

    @Test
    @Tag("matrix")
    void aJobWhoseCallDiesWithSaltApiKeepsItsSlotUntilItsTimeIsUpAndIsNotSentAgain() {
        var ledger = new Ledger();
        String jid = api.submit("transport: 'ssh', batch: 1, job_timeout: 15, gather_job_timeout: 2, tgt: ['ssh-02'], "
                + ledger.work("median: 0, gated: ['ssh-02']"));
        ledger.awaitStarts(1);

        lab.kill("api");
        lab.start("api");
        api.finished(jid);
        ledger.openGate();

        assertThat(end(jid, "ssh-02")).startsWith("timed_out ssh_timeout").contains("may have run");
        assertThat(ledger.started()).containsExactly("ssh-02");
    }

    @Test
    @Tag("matrix")
    void aDryRunChangesNoHost() {
        Path file = Scratch.folder().resolve("made");
        String request =
                "transport: 'ssh', batch: 1, tgt: 'ssh-00', fun: 'state.single', arg: ['file.touch'], kwarg: {name: '"
                        + file + "'}";

        assertThat(Api.outcome(api.finished(api.submit(request + ", dry_run: true"))))
                .isEqualTo("succeeded");
        assertThat(file).doesNotExist();

        api.finished(api.submit(request));
        assertThat(file).exists();
    }

    @Test
    @Tag("matrix")
    void aStateRunIsJudgedByItsStatesAndOneWhoseConnectionBreaksIsNoSuccess() {
        String request = "transport: 'ssh', batch: 1, gather_job_timeout: 2, fun: 'state.single', ";
        Path pid = Scratch.folder().resolve("pid");
        String fails = api.submit(request + "tgt: 'ssh-00', arg: ['test.fail_without_changes'], kwarg: {name: 'x'}");
        String typo = api.submit("transport: 'ssh', batch: 1, tgt: 'ssh-01', fun: 'state.apply', arg: ['nosuch']");
        api.finished(fails);
        api.finished(typo);
        String cut = api.submit(request + "tgt: 'ssh-00', job_timeout: 25, arg: ['cmd.run'], kwarg: {name: 'echo $$ > "
                + pid + ".new; mv " + pid + ".new " + pid + "; exec sleep 60'}");
        ProcessHandle job = ProcessHandle.of(Long.parseLong(Patience.until(
                        () -> Files.exists(pid) ? Files.readString(pid).strip() : null, Objects::nonNull)))
                .orElseThrow();

        Stream.iterate(job, process -> process.parent().orElseThrow())
                .filter(process -> process.info().command().orElse("").contains("sshd"))
                .findFirst()
                .orElseThrow()
                .destroyForcibly();
        api.finished(cut);
        job.destroy();

        assertThat(end(fails, "ssh-00")).startsWith("failed states_failed");
        assertThat(end(typo, "ssh-01")).startsWith("failed state_errors");
        assertThat(api.minion(typo, "ssh-01").get("return").toString()).contains("No matching sls found");
        assertThat(end(cut, "ssh-00")).startsWith("timed_out ssh_timeout");
    }

    @Test
    void theCommandsOfThePageRun() {
        String output = Shell.check(
                "sh",
                "-ec",
                "export PATH=\"$PWD/bin:$PATH\" SALTBATCH_URL=" + api.url() + " SALTBATCH_TOKEN=" + Api.OPERATOR + "\n"
                        + Manual.block("docs/guides/reach-hosts-over-ssh.md", "sh", "--ssh"));

        assertThat(output).contains("ssh-00", "ssh-01", "ssh-02", "web-00");
    }
}
