package dev.saltbatch.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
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

    @ParameterizedTest
    @ValueSource(strings = {"saltbatch.tokens.portal.function", "saltbatch.masters.default.max-runing"})
    void soDoesAMistypedOne(String setting) {
        try (var salt = new SimulatedSaltApi(List.of())) {
            Map<String, String> settings = Json.merged(salt.settings("default"), Map.of(setting, "1"));

            assertThatThrownBy(() -> new ServiceInJvm(TestDatabase.create(), settings).close())
                    .hasRootCauseMessage(setting + " is no setting. Correct its name, or leave it out.");
        }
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
