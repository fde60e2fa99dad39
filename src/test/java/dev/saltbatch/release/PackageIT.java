package dev.saltbatch.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.CleanMachine;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Venv;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The life of a package on a clean Debian with systemd and a Salt master, by the manual's own commands. Each test goes on from the one before. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PackageIT {
    private static final String FROM_SALT = "docs/guides/start-from-salt.md";

    @AutoClose
    private CleanMachine machine;

    @BeforeAll
    void bootAMaster() {
        machine = new CleanMachine(BuiltRelease.folder());
        machine.run(Scratch.read(Lab.SOURCE.resolve("install-salt.sh"))
                + "echo 'APT::Get::Assume-Yes true;' > /etc/apt/apt.conf.d/yes");
    }

    private void awaitTheMinion() {
        Patience.until(() ->
                machine.attempt("salt --out txt -t 2 web-00 test.ping").output().contains("web-00: True")
                        && machine.attempt("saltbatch doctor").exitCode() == 0);
    }

    private void await(String condition) {
        Patience.until(() -> machine.attempt(condition).exitCode() == 0);
    }

    @Test
    @Order(1)
    void theReadmeLeadsFromThePackageToABatch() {
        assertThat(machine.run(Manual.block("README.md", "sh", "apt install")))
                .contains("/etc/salt/master.d/saltbatch-engine.conf (new)", "The files are written");
        awaitTheMinion();

        assertThat(machine.run(Manual.block("README.md", "sh", "saltbatch login")))
                .contains("No faults.", "web-00: succeeded", Venv.SALT_VERSION);
        assertThat(machine.run("saltbatch init")).contains("nothing to write", "No faults.");
    }

    @Test
    @Order(2)
    void theServiceIsConfinedAndKeepsItsSecrets() {
        assertThat(machine.run("cat /proc/$(systemctl show --value -p MainPID saltbatch)/status"))
                .contains("Uid:\t" + machine.run("id -u saltbatch").strip(), "NoNewPrivs:\t1", "Seccomp:\t2");
        assertThat(machine.run("systemd-analyze verify --man=no saltbatch.service"))
                .isEmpty();
        machine.run("systemd-analyze security --threshold=20 saltbatch.service");

        assertThat(machine.run("journalctl -u saltbatch"))
                .contains("/var/lib/saltbatch/token")
                .doesNotContain(machine.run("cat /var/lib/saltbatch/token").strip());
        for (String secret : List.of(
                "/etc/saltbatch/master.yaml",
                "/var/lib/saltbatch/token",
                "/etc/salt/saltbatch/engine.key",
                "/etc/salt/saltbatch/users")) {
            assertThat(machine.attempt("sudo -u nobody cat " + secret).output()).contains("Permission denied");
        }
        assertThat(machine.attempt("sudo -u nobody saltbatch doctor").output()).contains("Run it with sudo");
        assertThat(machine.attempt("saltbatch").output()).contains("systemctl start saltbatch");
        assertThat(machine.attempt("cd /root; saltbatch backup backup.zip").output())
                .contains("such as in /var/tmp");
        machine.run("saltbatch backup /var/tmp/backup.zip; test -z \"$(find /var/lib/saltbatch ! -user saltbatch)\"");
    }

    @Test
    @Order(3)
    void aBatchOutlivesAKillAndAnUpgradeThatKeepsTheSettings() {
        String job = "echo run >> /srv/runs; until [ -e /srv/go ]; do sleep 0.1; done";
        String id = machine.run("saltbatch run --async -b 1 web-00 cmd.shell '" + job + "'")
                .strip();
        await("test -e /srv/runs");

        String killed = machine.run("cat /run/saltbatch/ready").strip();
        machine.run("kill -9 " + killed);
        await("test \"$(cat /run/saltbatch/ready)\" -ne " + killed + " && systemctl is-active saltbatch");

        String old = machine.run("cat /run/saltbatch/ready").strip();
        machine.run("echo '# mine' >> /etc/saltbatch/application.yaml; dpkg --install saltbatch_*.deb");
        assertThat(machine.run("cat /run/saltbatch/ready").strip()).isNotEqualTo(old);

        machine.run("touch /srv/go; saltbatch watch " + id);
        assertThat(machine.run("cat /srv/runs; tail -n 1 /etc/saltbatch/application.yaml")
                        .lines())
                .containsExactly("run", "# mine");
    }

    @Test
    @Order(4)
    void theExtensionStartsEachRolloutOnceAndFailsWhenItDoes() {
        machine.run(Manual.block(FROM_SALT, "sh", "salt-pip"));
        Stream.of(Manual.block(FROM_SALT, "yaml", "token_file"), Manual.block(FROM_SALT, "sls", "rolled_out"))
                .forEach(machine::save);
        machine.save("""
                # /srv/salt/webapp.sls
                echo {{ pillar['version'] }} >> /srv/versions; test {{ pillar['version'] }} != bad: cmd.run
                """);
        String orchestrate = Manual.block(FROM_SALT, "sh", "state.orchestrate").strip();

        assertThat(machine.run(orchestrate + " test=True")).contains("would start");
        assertThat(machine.run(orchestrate)).contains("ended succeeded", "changed=1");
        assertThat(machine.run(orchestrate)).contains("ended succeeded").doesNotContain("changed=1");
        Shell.Result bad = machine.attempt(orchestrate.replace("1.4", "bad"));
        assertThat(bad.exitCode()).as(bad.output()).isOne();
        assertThat(bad.output()).contains("ended failed");
        assertThat(machine.run("cat /srv/versions").lines()).containsExactly("1.4", "bad");

        String runner = Manual.block(FROM_SALT, "sh", "saltbatch.run").strip();
        assertThat(machine.run(runner)).contains("ended succeeded");
        assertThat(failureOf(runner + " alow_down=True")).contains("alow_down is no option");
        machine.run("sed 's/- request:/- max_failures: 0\\n    &/' /srv/salt/release.sls > /srv/salt/slip.sls");
        assertThat(failureOf(orchestrate.replace("release", "slip"))).contains("max_failures is no option");
        assertThat(failureOf(runner.replace("check-1", "None"))).contains("Give a key");
        assertThat(failureOf(runner.replace("check-1", "1.10"))).contains("as a number");
        assertThat(failureOf(runner.replace("test.version", "test.ping"))).contains("Give a new key");
        assertThat(failureOf(runner.replace("check-1", "check-2").replace("batch:", "bacth:")))
                .contains("Did you mean");
        assertThat(failureOf(runner.replace("check-1", "check-3").replace("test.version", "test.sleep, arg: [3]")
                        + " max_wait=0.5"))
                .contains("goes on");
    }

    private String failureOf(String command) {
        Shell.Result result = machine.attempt(command);
        assertThat(result.exitCode()).as(result.output()).isOne();
        return result.output();
    }

    @Test
    @Order(5)
    void aReactorLaunchesOnceAndTheExtensionsEngineServesBesideSaltApi() {
        String byHand = "docs/guides/set-up-a-master-by-hand.md";
        Stream.of(
                        Manual.block(FROM_SALT, "yaml", "reactor:"),
                        Manual.block(FROM_SALT, "sls", "runner.saltbatch"),
                        Manual.block(byHand, "yaml", "saltbatch-api.conf"),
                        Manual.block(byHand, "yaml", "default.url:"))
                .forEach(machine::save);
        machine.run("""
                saltbatch apply -f - <<'END'
                {kind: template, name: release, parameters: {version: {type: string, pattern: '[0-9.]+'}},
                 request: {tgt: 'web*', batch: 1, fun: file.append, arg: [/srv/versions], kwarg: {args: 'v${params.version}'}}}
                END
                saltbatch engine | cmp - /opt/saltstack/salt/extras-3.11/saltext/saltbatch/engines/saltbatch.py
                rm /etc/salt/saltbatch/engines/saltbatch.py
                systemctl restart salt-master salt-api saltbatch
                """);
        awaitTheMinion();

        for (String version : List.of("2.10", "2.10", "2.11")) {
            machine.run(Manual.filledIn(Manual.block(FROM_SALT, "sh", "event.send"), "1.4", version));
        }
        await("grep v2.10 /srv/versions && grep v2.11 /srv/versions");

        assertThat(machine.run("salt-run saltbatch.launch release-2.10 release '{version: \"2.10\"}'"))
                .contains("ended succeeded");
        assertThat(machine.run("saltbatch list --template release --out json | grep -o '\"batches\"'")
                        .lines())
                .hasSize(2);
    }

    @Test
    @Order(6)
    void theDataOutlivesAPurgeAndTheRpmRunsOnIt() {
        machine.run(
                "apt-get remove saltbatch; grep default.url /etc/saltbatch/application.yaml; test ! -e /usr/bin/saltbatch");
        assertThat(machine.attempt("systemctl is-active saltbatch").output()).contains("inactive");

        machine.run("""
                apt-get purge saltbatch
                apt-get install --no-install-recommends rpm
                rpm --install --nodeps saltbatch-*.rpm
                systemctl enable --now saltbatch
                saltbatch run -b 1 web-00 file.touch /srv/made-under-the-rpm
                test -e /srv/made-under-the-rpm
                """);
        assertThat(machine.run("saltbatch list")).contains("cmd.shell");

        machine.run(
                "rpm --erase saltbatch; test -s /var/lib/saltbatch/encryption-key -a -s /etc/saltbatch/master.yaml -a ! -e /usr/bin/saltbatch");
        assertThat(machine.attempt("systemctl is-active saltbatch").output()).contains("inactive");

        machine.run(Manual.block(BuiltRelease.GUIDE, "sh", "rm -r"));
        Patience.until(() ->
                machine.attempt("salt --out txt -t 2 web-00 test.ping").output().contains("web-00: True"));
        assertThat(machine.run("salt-run config.get external_auth; salt-run config.get engines"))
                .doesNotContain("saltbatch");
    }
}
