package dev.saltbatch.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.Version;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class VersionTest {
    @Test
    void everyPartHasTheVersionOfThePom() {
        assertThat(Path.of("src/main/python/pyproject.toml"))
                .content()
                .contains("\nversion = \"" + Version.NUMBER + "\"\n");
        assertThat(Path.of("helm/saltbatch/Chart.yaml"))
                .content()
                .contains("\nversion: " + Version.NUMBER + "\nappVersion: " + Version.NUMBER + "\n");
        assertThat(Path.of("CHANGELOG.md")).content().contains("\n## " + Version.NUMBER + "\n");
        assertThat(Manual.pages().stream()
                        .flatMap(page -> Pattern.compile("saltbatch[-_:](\\d+\\.\\d+\\.\\d+)")
                                .matcher(Scratch.read(page))
                                .results())
                        .map(found -> found.group(1)))
                .containsOnly(Version.NUMBER);
    }

    @Test
    void theApiAndTheDashboardShowIt() {
        try (var service = new ServiceInJvm(TestDatabase.create(), Map.of())) {
            assertThat(service.api()
                            .get("/api/v1/version")
                            .expect(200)
                            .get("version")
                            .asString())
                    .isEqualTo(Version.NUMBER);
            assertThat(service.api().signedIn(Api.VIEWER).get("/").body()).contains("Saltbatch " + Version.NUMBER);
        }
    }
}
