package dev.saltbatch.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.doctor.Doctor;
import dev.saltbatch.lab.Checkup;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.PackagedMachine;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The guide's own text, on a master that is not root. Only what belongs to a machine is filled in: names, ports, paths and the password. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SetUpByHandIT {
    private static final String GUIDE = "docs/guides/set-up-a-master-by-hand.md";

    private final Path folder = Scratch.folder();
    private final Path certificate = folder.resolve("api.crt");
    private final int port = Scratch.port();

    @AutoClose
    private PackagedMachine machine;

    private String password;

    @BeforeAll
    void setUpTheMaster() {
        machine = new PackagedMachine();
        machine.run(
                "useradd ada; echo ada:her-password | chpasswd; echo \"external_auth: {pam: {ada: ['.*']}, sharedsecret: {portal: ['.*']}}\nsharedsecret: its-secret\" >> /etc/salt/master");
        password = machine.run(
                        Manual.filledIn(Manual.block(GUIDE, "sh", "openssl req"), "salt.example.com", "localhost"))
                .replaceFirst("(?s).*The password is (\\w+).*", "$1");
        machine.save(Manual.block(GUIDE, "yaml", "rest_cherrypy"));
        machine.save(Manual.block("docs/guides/prepare-a-master.md", "yaml", "cache_jobs: True"));
        machine.run(Manual.block(GUIDE, "sh", "systemctl restart"));
        machine.run("cp /etc/salt/saltbatch/api.crt " + certificate);
        awaitSalt();
    }

    private void awaitSalt() {
        Patience.until(() ->
                machine.run("salt --out txt -t 2 web-00 test.ping || true").contains("web-00: True")
                        && !Scratch.isFree(machine.port()));
    }

    /** What doctor says of the master, with these of its settings changed. */
    private List<String> doctor(String... changes) {
        var settings = new HashMap<>(Map.of(
                "url",
                "https://localhost:" + machine.port(),
                "username",
                "saltbatch",
                "password",
                password,
                "eauth",
                "file",
                "ssl-bundle",
                "salt"));
        Stream.of(changes).map(change -> change.split("=", 2)).forEach(change -> settings.put(change[0], change[1]));
        var arguments = new ArrayList<>(List.of(
                "--saltbatch.data-dir=" + Scratch.folder(),
                "--spring.ssl.bundle.pem.salt.truststore.certificate=" + certificate));
        settings.forEach((name, value) -> arguments.add("--saltbatch.masters.default." + name + "=" + value));
        var findings = new ArrayList<String>();
        Doctor.examine(
                arguments,
                "*",
                (subject, finding) ->
                        findings.add(Text.word(finding.level()) + " " + finding.check() + ": " + finding.text()));
        return findings;
    }

    private String fault(String... changes) {
        return String.join(
                "\n",
                doctor(changes).stream()
                        .filter(finding -> finding.startsWith("fault"))
                        .toList());
    }

    @Test
    void itsSetUpRunsABatchAndLeavesNoProcessOnTheMaster() throws IOException {
        Files.createSymbolicLink(folder.resolve("target"), Path.of("target").toAbsolutePath());
        Files.createSymbolicLink(folder.resolve("bin"), Path.of("bin").toAbsolutePath());
        ProcessHandle saltApi = ProcessHandle.of(
                        Long.parseLong(machine.run("cat /run/salt-api.pid").strip()))
                .orElseThrow();
        long processes = saltApi.descendants().count();
        assertThat(machine.run("stat -c %U /proc/$(cat /run/salt-master.pid)/task /proc/$(cat /run/salt-api.pid)/task")
                        .lines())
                .containsExactly("salt", "salt");

        String start = Manual.filledIn(
                Manual.block(GUIDE, "sh", "saltbatch doctor"),
                "salt.example.com:8000",
                "localhost:" + machine.port(),
                "PASSWORD=...",
                "PASSWORD=" + password,
                "/path/to/api.crt",
                certificate);
        try (var service = new Daemon("bash", "-ec", inFolder(start))) {
            service.await(() -> new Http("http://127.0.0.1:" + port)
                            .get("/actuator/health/readiness")
                            .status()
                    == 200);
            assertThat(service.log())
                    .contains("No faults.", "TLS proxy", "The minions keep their returns.")
                    .doesNotContain("install ws4py");

            String run = Manual.filledIn(
                    Manual.block(GUIDE, "sh", "bin/saltbatch run"), "localhost:8080", "localhost:" + port);
            Path made = folder.resolve("made-by-the-minion");
            assertThat(Shell.check(
                            "timeout",
                            Patience.LIMIT.toSeconds(),
                            "bash",
                            "-ec",
                            inFolder(run + "bin/saltbatch run -b 1 'web*' file.touch " + made)))
                    .contains("web-00: succeeded", "\"state\":\"succeeded\"");
            assertThat(made).exists();
            assertThat(saltApi.descendants().count()).isEqualTo(processes);
        } finally {
            ServiceProcess.stopPostgresIn(folder);
        }
    }

    private String inFolder(String commands) {
        return "cd %s; export SERVER_PORT=%d SALTBATCH_URL=http://127.0.0.1:%2$d no_proxy=localhost\n%s"
                .formatted(folder, port, commands);
    }

    @Test
    void itsSettingsForAPackageReachTheMaster() {
        Path settings = Scratch.write(
                Scratch.folder().resolve("application.yaml"),
                Manual.filledIn(
                        Manual.block(GUIDE, "yaml", "THE-PASSWORD"),
                        "salt.example.com:8000",
                        "localhost:" + machine.port(),
                        "THE-PASSWORD",
                        password,
                        "/etc/saltbatch/api.crt",
                        certificate));

        Checkup.assertFound(
                Checkup.run(0, "*", Map.of("spring.config.import", "file:" + settings)),
                "master default ok login",
                "saltbatch");
    }

    @Test
    void doctorTellsTheCausesOfAFailedLoginApart() {
        assertThat(fault("password=wrong")).startsWith("fault login").contains("The password is wrong");
        assertThat(fault("url=http://localhost:" + machine.port()))
                .startsWith("fault TLS")
                .contains("Write https://");
        assertThat(fault("url=https://localhost:" + Scratch.port()))
                .startsWith("fault connection")
                .doesNotContain("password");
        String[] portal = {"username=portal", "password=its-secret", "eauth=sharedsecret"};
        assertThat(fault(portal)).startsWith("fault login").contains("A file in master.d");

        machine.run(
                "cd /etc/salt; grep external_auth master > master.d/auth.conf; systemctl restart salt-master salt-api");
        awaitSalt();

        assertThat(doctor(portal)).contains("ok login: Logged in as portal.");
        assertThat(fault("username=ada", "password=her-password", "eauth=pam"))
                .contains("PAM refuses every login", "Use eauth file");
    }

    @Test
    void doctorNamesAKeyThatTheMastersUserCannotRead() {
        try {
            machine.run("chown root /etc/salt/saltbatch/api.key; systemctl restart salt-api");
            Patience.until(() -> machine.run("cat ~salt/salt-api").contains("PermissionError"));

            assertThat(fault()).startsWith("fault connection").contains("cannot read its ssl_key");
        } finally {
            machine.run("chown salt /etc/salt/saltbatch/api.key; systemctl restart salt-api");
            awaitSalt();
        }
    }

    @Test
    @Tag("matrix")
    void saltSshNeedsTheKnownHostsOfTheMastersUser() {
        int sshPort = Scratch.port();
        machine.save(Manual.block("docs/guides/reach-hosts-over-ssh.md", "yaml", "rosters"));
        machine.run("""
                mkdir -p /run/sshd /etc/salt/roster.d /etc/salt/pki/master/ssh ~/.ssh; cd /etc/salt/pki/master/ssh
                ssh-keygen -q -t rsa -N '' -f salt-ssh.rsa; ssh-keygen -q -t ed25519 -N '' -f /srv/host; cp salt-ssh.rsa.pub /srv/authorized
                $(command -v sshd) -f /dev/null -h /srv/host -o ListenAddress=127.0.0.1:%1$d -o AuthorizedKeysFile=/srv/authorized \\
                    -o StrictModes=no -o PidFile=/srv/sshd.pid -o 'Subsystem sftp internal-sftp'
                echo "[127.0.0.1]:%1$d $(cat /srv/host.pub)" > ~/.ssh/known_hosts
                echo "host: {host: 127.0.0.1, port: %1$d, user: root, thin_dir: /srv/thin, set_path: '/usr/bin:/bin'}" > /etc/salt/roster
                """.formatted(sshPort));
        try {
            assertThat(machine.run("salt-ssh --out txt '*' test.ping")).contains("host: True");
            machine.run(
                    "chown -R salt: /etc/salt/pki/master/ssh /var/cache/salt/master; systemctl restart salt-master salt-api");
            awaitSalt();
            assertThat(doctor())
                    .anyMatch(finding -> finding.startsWith("warning salt-ssh")
                            && finding.contains("known_hosts of the master's user"));

            machine.run(Manual.block("docs/guides/reach-hosts-over-ssh.md", "sh", "known_hosts"));

            assertThat(doctor())
                    .filteredOn(finding -> finding.contains(" salt-ssh: "))
                    .containsExactly("ok salt-ssh: The roster has 1 hosts that match *.");
        } finally {
            machine.run("kill $(cat /srv/sshd.pid)");
        }
    }
}
