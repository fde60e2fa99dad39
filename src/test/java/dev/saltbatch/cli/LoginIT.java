package dev.saltbatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.QuickStart;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Saved logins for two services, one of them behind a private CA. {@code SingleSignOnIT} has the device flow. */
class LoginIT {
    private static final String GUIDE = "docs/reference/command-line.md";

    private final Path home = Scratch.folder();
    private final Path file = home.resolve(".config/saltbatch/logins.json");

    private String sh(int exitCode, String commands) {
        Shell.Result result = Shell.run(
                Json.merged(
                        QuickStart.environment(),
                        Map.of(
                                "HOME",
                                home.toString(),
                                "XDG_CONFIG_HOME",
                                "",
                                "PATH",
                                Path.of("bin").toAbsolutePath() + ":" + System.getenv("PATH"))),
                "bash",
                "-ec",
                "cd; " + commands);
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output();
    }

    @Test
    void eachCommandGoesToTheServiceThatWasChosenWithItsOwnToken() throws IOException {
        Certificate certificate = Certificate.loopback();
        Files.copy(certificate.pem(), home.resolve("ca.crt"));
        try (var salt = new SimulatedSaltApi(List.of("m1"));
                var test = new ServiceInJvm(TestDatabase.create(), salt.settings("of-test"));
                var prod = new ServiceInJvm(
                        TestDatabase.create(),
                        Json.merged(
                                salt.settings("of-prod"),
                                Map.of(
                                        "server.ssl.certificate",
                                        "file:" + certificate.pem(),
                                        "server.ssl.certificate-private-key",
                                        "file:" + certificate.keyFile())))) {
            String secure = prod.url().replace("http:", "https:");
            assertThat(sh(2, "saltbatch masters")).contains("Run saltbatch login");
            assertThat(sh(2, "echo wrong | saltbatch login " + test.url())).contains("does not accept the token");
            assertThat(sh(2, "saltbatch login " + test.url())).contains("not a token");
            assertThat(sh(5, "echo x | saltbatch login " + secure)).contains("--ca-file");
            assertThat(file).doesNotExist();

            assertThat(sh(
                            0,
                            "exec <<< " + Api.OPERATOR + "\n"
                                    + Manual.filledIn(
                                            Manual.block(GUIDE, "sh", "--service prod"),
                                            "https://saltbatch.example.com",
                                            secure)))
                    .contains("of-prod", "* prod")
                    .doesNotContain(Api.OPERATOR);
            sh(
                    0,
                    "rm ca.crt; printf '\\xef\\xbb\\xbf%s\\r\\n' " + Api.VIEWER + " | saltbatch login --service test "
                            + test.url());
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");

            assertThat(sh(0, "saltbatch masters")).contains("of-test");
            assertThat(sh(0, "saltbatch --service=prod masters")).contains("of-prod");
            assertThat(sh(0, "SALTBATCH_URL=" + secure + "/ saltbatch masters")).contains("of-prod");
            assertThat(sh(2, "SALTBATCH_URL=" + secure + "/other saltbatch masters"))
                    .contains("Run saltbatch login");
            assertThat(sh(2, "SALTBATCH_SERVICE= saltbatch masters")).contains("no login named", "prod, test");
            assertThat(sh(2, "SALTBATCH_TOKEN= saltbatch masters")).contains("set SALTBATCH_TOKEN");

            assertThat(sh(0, "saltbatch login --use prod; saltbatch masters")).contains("of-prod");
            assertThat(sh(2, "saltbatch logout; saltbatch masters"))
                    .contains("prod is forgotten", "Run saltbatch login");
            assertThat(file).content().contains(Api.VIEWER).doesNotContain(Api.OPERATOR);

            Scratch.write(file, "{\"services\": [" + Api.VIEWER);
            assertThat(sh(2, "saltbatch masters"))
                    .contains("logins.json cannot be read")
                    .doesNotContain(Api.VIEWER);
        }
    }
}
