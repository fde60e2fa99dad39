package dev.saltbatch.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Json;
import dev.saltbatch.salt.format.SecretPlaces;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestRemovalTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            fun: 'state.apply', kwarg: {test: true, queue: true}             | fun: 'state.apply', kwarg: {queue: true}
            fun: 'state.sls', arg: ['test=no', 'a', 'test=True']             | fun: 'state.sls', arg: ['a']
            fun: 'state.apply', arg: 'test=True'                             | fun: 'state.apply', arg: []
            fun: 'state.apply', arg: [{__kwarg__: true, test: true, a: 1}]   | fun: 'state.apply', arg: [{__kwarg__: true, a: 1}]
            fun: 'state.test', arg: 'a'                                      | fun: 'state.apply', arg: 'a'
            fun: ['state.test', 'state.sls'], arg: [[], ['a', 'test=1']]     | fun: ['state.apply', 'state.sls'], arg: [[], ['a']]
            steps: [{fun: 'state.apply', run_on: 'lb'}, {fun: 'state.test'}] | steps: [{fun: 'state.apply', run_on: 'lb'}, {fun: 'state.apply'}]
            fun: 'state.test', rollback: [{fun: 'state.test'}]               | fun: 'state.apply', rollback: [{fun: 'state.apply'}]
            steps: [{fun: 'state.test'}, {fun: 'cmd.run', arg: ['test=1']}]  | steps: [{fun: 'state.apply'}, {fun: 'cmd.run', arg: ['test=1']}]
            fun: 'state.test', always: [{fun: 'a.b', onlyif: {fun: 'state.test'}}] | fun: 'state.apply', always: [{fun: 'a.b', onlyif: {fun: 'state.test'}}]
            steps: [{fun: 'state.test'}, {fun: 'state.apply'}]               | steps: [{fun: 'state.test'}, {fun: 'state.apply'}]
            """)
    void onlyWhatMadeADryRunOfItGoes(String dry, String real) {
        assertThat(new TestRemoval(Json.fields(dry), List.of()).request().json())
                .isEqualTo(Json.fields(real));
    }

    @Test
    void aSecretStaysMaskedWhenAnArgumentBeforeItGoes() {
        var removal = new TestRemoval(
                Json.fields(
                        "steps: [{fun: 'state.apply', arg: ['one', 'test=1', 'a', 'test=1', 'two']}, {fun: 'a.b', arg: ['b', 'c', 'three']}]"),
                List.of(
                        List.of("steps", "0", "arg", "0"),
                        List.of("steps", "0", "arg", "1", "5-6"),
                        List.of("steps", "0", "arg", "4"),
                        List.of("steps", "1", "arg", "2")));

        assertThat(new SecretPlaces(removal.secrets()).maskIn(removal.request().json()))
                .isEqualTo(
                        Json.fields(
                                "steps: [{fun: 'state.apply', arg: ['********', 'a', '********']}, {fun: 'a.b', arg: ['b', 'c', '********']}]"));
    }
}
