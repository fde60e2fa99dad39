package dev.saltbatch.gateway;

import static dev.saltbatch.gateway.SafeguardsOfCallsTest.settings;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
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
    }
}
