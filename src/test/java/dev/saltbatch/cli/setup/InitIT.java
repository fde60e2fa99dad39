package dev.saltbatch.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.PackagedMachine;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.QuickStart;
import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** init from the launcher, on a master that other people use already. */
class InitIT {
    private static final String GUIDE = "docs/guides/install.md";

    @AutoClose
    private final PackagedMachine machine = new PackagedMachine();

    private final String saltbatch = QuickStart.environment().entrySet().stream()
                    .map(variable -> variable.getKey() + "=" + variable.getValue() + " ")
                    .collect(Collectors.joining())
            + Path.of("bin/saltbatch").toAbsolutePath();

    @Test
    void otherAccountsAndEnginesKeepWorkingAndThePrintedStateIsTheSame() {
        machine.run("""
                mkdir /srv/engines /srv/salt; cd /srv; printf 'ada:%s\\n\\n' "$(printf her-password | sha512sum | cut -d ' ' -f 1)" > users; chown salt users
                printf 'import time\\ndef start():\\n    open("/run/salt/theirs-runs", "w").close()\\n    time.sleep(600)\\n' > engines/theirs.py
                cat >> /etc/salt/master <<'END'
                # Ada looks after the web servers.
                external_auth:
                  file:
                    ^filename: /srv/users
                    ^hashtype: sha512
                    ada: [test.ping]
                engines: [theirs]
                engines_dirs: [/srv/engines]
                END
                """);
        String port = " --port " + Scratch.port();
        String everything =
                "find /etc/salt /etc/saltbatch /srv/users -type f -exec sha256sum {} + 2>&1 | grep -v -e /pki/ -e minion.d | sort";
        String before = machine.run(everything);

        assertThat(machine.run(saltbatch + " init --dry-run" + port))
                .contains("would be written", "/srv/users (changed)", "/etc/salt/master (changed)");
        assertThat(machine.run(Manual.filledIn(
                        Manual.block(GUIDE, "sh", "--host"), "sudo saltbatch init", saltbatch + " init --dry-run")))
                .contains("host: 0.0.0.0", "https://salt.example.com:8010");
        machine.run("cd /srv/salt; "
                + Manual.filledIn(
                        Manual.block(GUIDE, "sh", "--print"), "sudo saltbatch init", saltbatch + " init" + port));
        assertThat(machine.run(everything)).isEqualTo(before);

        machine.run("umask 077; " + saltbatch + " init" + port);
        String written = machine.run(everything);
        bothAccountsAndBothEnginesWork();
        assertThat(machine.run(saltbatch + " init")).contains("nothing to write", "No faults.");
        assertThat(machine.run(everything)).isEqualTo(written);

        machine.run("""
                systemctl stop salt-master
                cd /etc/salt; rm -r saltbatch /etc/saltbatch master.d/saltbatch-* master.d/moved-from-master.conf /run/salt/theirs-runs
                echo carol:later >> /srv/users
                salt-call --local state.apply saltbatch
                grep carol /srv/users; if grep ada: /srv/salt/saltbatch.sls | grep -v test.ping; then exit 1; fi
                """);
        bothAccountsAndBothEnginesWork();
        machine.run(saltbatch + " init --print | diff - /srv/salt/saltbatch.sls");
    }

    private void bothAccountsAndBothEnginesWork() {
        machine.run("systemctl restart salt-master salt-minion");

        Patience.until(() -> machine.run(
                        "salt --out txt -t 2 -a file --username ada --password her-password web-00 test.ping || true")
                .contains("web-00: True"));
        Patience.until(() -> machine.run("cd /srv; ls /run/salt; " + saltbatch
                        + " doctor --spring.config.import=/etc/saltbatch/master.yaml || true")
                .matches("(?s).*theirs-runs.*Logged in as saltbatch.*No faults.*"));
    }
}
