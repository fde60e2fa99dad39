package dev.saltbatch.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    /** A record's component is a setting's name, so renaming one breaks somebody's configuration without a word. */
    @ParameterizedTest
    @CsvSource({
        "settings.md, ## Masters, salt.setup.MasterSettings",
        "settings.md, ## Single sign-on, security.OidcSettings",
        "limits.md, ## Requests, request.RequestLimits"
    })
    void theManualsSettingsAreTheOnesThatAreRead(String page, String heading, String type)
            throws ClassNotFoundException {
        String section = Scratch.read(Path.of("docs/reference", page))
                .split(heading, 2)[1]
                .split("\n## ", 2)[0];
        assertThat(section.lines()
                        .filter(line -> line.startsWith("| `"))
                        .flatMap(line -> Stream.of(
                                line.split("\\|", 3)[1].replace("`", "").strip().split(", ", -1))))
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                Class.forName("dev.saltbatch." + type).getRecordComponents())
                        .map(part -> part.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
                        .toList());
    }
}
