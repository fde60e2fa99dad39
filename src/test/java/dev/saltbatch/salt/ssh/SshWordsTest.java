package dev.saltbatch.salt.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.lab.Json;
import dev.saltbatch.salt.api.SaltJson;
import dev.saltbatch.salt.format.SaltArguments;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshWordsTest {
    @ParameterizedTest
    @ValueSource(strings = {"1", "True", "a: b # c", "\"quoted\"", "{a: 1}", "two\nlines", "", "None", "é 'x'", "[1]"})
    void aTextArrivesAsThatText(String text) {
        var call = new Call(List.of("a.b"), false, List.of(text), Map.of("k", text));

        assertThat(SaltArguments.of(SshWords.arguments(call)))
                .isEqualTo(Map.of("arg", List.of(text), "kwarg", Map.of("k", text)));
    }

    @Test
    void aNameIsNeverSentAsSomethingThatCouldResolve() {
        assertThat(Stream.of(
                                Target.matching("glob", "localhost"),
                                Target.matching("pcre", "localhost"),
                                Target.listing(List.of(new MinionId("root@localhost"))))
                        .map(target -> SshWords.target(target).get("tgt").toString()))
                .allMatch(tgt -> tgt.contains("*") && !tgt.contains("@"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            retcode: 255, stderr: 'Connection to h closed by remote host.', stdout: '' | Cut
            retcode: 255, stderr: 'ssh: connect to host h port 22: No route to host', stdout: '' | Unreached
            retcode: 255, stderr: 'a.b is not available.', stdout: '' | Returned
            retcode: 255, return: 'ssh: connect to host h port 22: Connection refused' | Returned
            """)
    void aBrokenConnectionIsToldFromOneNeverMadeAndFromAJobThatFailed(String fields, String kind) {
        assertThat(SshCalls.answerIn(SaltJson.JSON.valueToTree(Json.fields(fields)))
                        .getClass()
                        .getSimpleName())
                .isEqualTo(kind);
    }
}
