package dev.saltbatch.real;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The README's set-up and commands. Only what belongs to a machine is filled in: addresses, paths, the password, and
 * {@code sharedsecret} for {@code pam}, which would need a system user.
 */
class ReadmeIT {
    private final Path folder = Scratch.folder();
    private final int port = Scratch.port();

    @Test
    void itsSetUpRunsABatchAndLeavesNoProcessOnTheMaster() throws IOException {
        try (var lab = LabOptions.minions(2).start()) {
            configure(lab);
            Files.createSymbolicLink(folder.resolve("target"), Path.of("target").toAbsolutePath());
            Files.createSymbolicLink(folder.resolve("bin"), Path.of("bin").toAbsolutePath());
            ProcessHandle saltApi = ProcessHandle.of(
                            Long.parseLong(Scratch.read(lab.root().resolve("api.pid"))))
                    .orElseThrow();
            long processes = saltApi.descendants().count();

            String start = Manual.filledIn(
                    Manual.block("README.md", "sh", "saltbatch.jar doctor"),
                    "./mvnw package -DskipTests",
                    "",
                    "https://salt.example.com:8000",
                    lab.url(),
                    "PASSWORD=...",
                    "PASSWORD=" + Lab.PASSWORD,
                    "EAUTH=pam",
                    "EAUTH=sharedsecret",
                    "/path/to/salt-api.crt",
                    Certificate.loopback().pem());
            try (var service = new Daemon("bash", "-ec", inFolder(start))) {
                service.await(() -> new Http("http://127.0.0.1:" + port)
                                .get("/actuator/health/readiness")
                                .status()
                        == 200);
                assertThat(service.log()).contains("No faults.", "TLS proxy").doesNotContain("install ws4py");

                String run = Manual.filledIn(
                        Manual.block("README.md", "sh", "bin/saltbatch run"), "localhost:8080", "localhost:" + port);
                assertThat(Shell.check("timeout", Patience.LIMIT.toSeconds(), "bash", "-ec", inFolder(run)))
                        .contains("web-00: succeeded", "\"state\":\"succeeded\"");
                assertThat(saltApi.descendants().count()).isEqualTo(processes);
            }
        } finally {
            ServiceProcess.stopPostgresIn(folder);
        }
    }

    private String inFolder(String commands) {
        return "cd %s; export SERVER_PORT=%d SALTBATCH_URL=http://127.0.0.1:%2$d no_proxy=localhost\n%s"
                .formatted(folder, port, commands);
    }

    /** Replaces the lab's own salt-api settings and accounts with the README's file. */
    private static void configure(Lab lab) {
        Path config = lab.root().resolve("master/etc/master");
        Map<String, Object> settings = Json.toMap(Json.strict(Scratch.read(config)));
        settings.keySet().removeAll(List.of("rest_cherrypy", "netapi_enable_clients", "external_auth"));
        Stream.of("api", "master", "web-00", "db-01").forEach(lab::kill);
        Scratch.write(config, Json.write(settings));
        Scratch.write(
                config.resolveSibling("master.d/saltbatch.conf"),
                Manual.filledIn(
                        Manual.block("README.md", "yaml", "rest_cherrypy"),
                        "port: 8000",
                        "port: " + lab.port() + "\n  host: 127.0.0.1",
                        "/etc/pki/tls/certs/salt-api.crt",
                        Certificate.loopback().pem(),
                        "/etc/pki/tls/private/salt-api.key",
                        Certificate.loopback().keyFile(),
                        "pam:",
                        "sharedsecret:"));
        Stream.of("master", "api", "web-00").forEach(lab::start);
        Patience.until(() -> Shell.run(
                                Map.of(),
                                Venv.salt().resolve("salt"),
                                "-c",
                                config.getParent(),
                                "-t",
                                2,
                                "web-00",
                                "test.ping")
                        .exitCode()
                == 0);
        Patience.until(() -> new Http(lab.url()).get("/").status() == 200);
    }
}
