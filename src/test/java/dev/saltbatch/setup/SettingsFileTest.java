package dev.saltbatch.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;

class SettingsFileTest {
    private static ConfigurableApplicationContext load(String yaml) {
        Path file = Scratch.write(Scratch.folder().resolve("settings.yaml"), yaml);
        return ServiceSettings.load(List.of("--spring.config.import=file:" + file));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            saltbatch.tokens.ci: {secret: s, functions: }   | saltbatch.tokens.ci.functions
            saltbatch.tokens.ci: {secret: s, functions: []} | saltbatch.tokens.ci.functions
            saltbatch.tokens.ci.masters: ${NO_SUCH_THING:}  | saltbatch.tokens.ci.masters
            saltbatch.masters.eu.max-running:               | saltbatch.masters.eu.max-running
            saltbatch.masters.eu.maxRunning:                | saltbatch.masters.eu.maxrunning
            saltbatch.webhooks.chat.names:                  | saltbatch.webhooks.chat.names
            saltbatch.gateway.ssl-bundle:                   | saltbatch.gateway.ssl-bundle
            server.address:                                 | server.address
            """)
    void anEmptySettingThatRestrictsStopsTheStart(String yaml, String setting) {
        assertThatThrownBy(() -> load(yaml).close())
                .isInstanceOf(SetupException.class)
                .hasMessageStartingWith(setting + " is empty");
    }

    @Test
    void aSettingIsWhatWasTyped() {
        try (var context = load("""
                saltbatch.tokens.ci: {functions: [state.*], templates: }
                saltbatch.masters.eu:
                  {username: "é😀", password: 010, lost-after: 1:30, syndic: yes} # 5
                """)) {
            assertThat(Stream.of("password", "lost-after", "syndic")
                            .map(name -> context.getEnvironment().getProperty("saltbatch.masters.eu." + name)))
                    .containsExactly("010", "1:30", "yes");
        }
        assertThatThrownBy(() -> FractionalSeconds.parse("1:30")).hasMessageContaining("Give 1h30m or 1m30s");
    }
}
