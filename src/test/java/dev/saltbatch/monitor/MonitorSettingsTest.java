package dev.saltbatch.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class MonitorSettingsTest {
    private static MonitorSettings bound(String fields) {
        return new Binder(new MapConfigurationPropertySource(Json.fields(fields)))
                .bindOrCreate("m", MonitorSettings.class);
    }

    @Test
    void aSecretFromAFileLosesItsLineBreakAndANameFromTheEnvironmentGetsItsDashes() {
        var headers = bound("'m.username': 'ada', 'm.password': 'é p\\n', 'm.headers.x.scope.orgid': 'a\\n'")
                .allHeaders("m");

        assertThat(headers.toSingleValueMap())
                .isEqualTo(Map.of("Authorization", "Basic YWRhOsOpIHA=", "x-scope-orgid", "a"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'm.token': 'hunter2', 'm.username': 'a', 'm.password': 'b'  | give only one of
            'm.token': 'a', 'm.headers.authorization': 'hunter2'        | give only one of
            'm.password': 'hunter2'                                     | go together
            'm.headers.a': 'hunter2\\r\\nb: c'                          | not one line
            'm.headers.host': 'hunter2'                                 | cannot be set
            """)
    void aConflictOrABrokenHeaderIsNamedWithoutItsValue(String fields, String message) {
        assertThatThrownBy(() -> bound(fields).allHeaders("m"))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
