package dev.saltbatch.gateway;

import static dev.saltbatch.gateway.SafeguardsOfCallsTest.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.doctor.Doctor;
import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.Finding;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewayRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {request: {max_failure: 1}}            | Did you mean "max_failures"
            {request: {tgt: '*'}}                  | rules[0].request.tgt
            {request: {calendar: }}                | calendar: is empty
            {request: {batch: [0, 1]}}             | would never start a minion
            {request: {ignore_pools: true}}        | needs an operator
            {fun: 'pkg.*'}                         | request is missing
            {function: 'a', request: {waves: true}} | is no setting
            {user: '', request: {waves: true}}     | is empty
            """)
    void aRuleThatCannotWorkStopsTheStart(String rule, String message) {
        var settings = Json.merged(
                Map.of(
                        "saltbatch.masters.default.url",
                        "http://127.0.0.1:" + Scratch.port(),
                        "saltbatch.masters.default.username",
                        "any",
                        "saltbatch.masters.default.password",
                        "any"),
                settings("port: 0\nrules: [" + rule + "]"));

        assertThatThrownBy(() -> new ServiceInJvm(TestDatabase.create(), settings).close())
                .hasStackTraceContaining(message);
        assertThat(faultsOf(settings)).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        hold-limt: 5       | is no setting
        ssl-bundle: absent | there is no SSL bundle
        ssl-bundle: keyless | cannot use its certificate or its key
        master: engine     | Set saltbatch.masters.engine.url
        """)
    void doctorNamesTheOtherSettingsThatWould(String setting, String message) {
        var keyless = Map.of(
                "spring.ssl.bundle.pem.keyless.keystore.certificate",
                "file:" + Certificate.loopback().pem(),
                "spring.ssl.bundle.pem.keyless.keystore.private-key",
                "file:" + Scratch.folder().resolve("absent.key"));

        assertThat(faultsOf(Json.merged(settings("port: 0\n" + setting), keyless)))
                .contains(message);
    }

    /** It is given no master, so that it calls none. */
    private static String faultsOf(Map<String, String> settings) {
        var found = new StringBuilder();
        Doctor.examine(
                Json.merged(
                                settings,
                                Map.of("saltbatch.data-dir", Scratch.folder().toString()))
                        .entrySet()
                        .stream()
                        .filter(setting -> !setting.getKey().startsWith("saltbatch.masters"))
                        .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                        .toList(),
                "*",
                (subject, finding) -> found.append(finding.level() == Finding.Level.FAULT ? finding.text() : ""));
        return found.toString();
    }
}
