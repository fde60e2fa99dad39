package dev.saltbatch.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.judge.ReturnJudge;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            cmd.run           | 'fine'                                   | 0 | true  |
            cmd.run           | 'oops'                                   | 2 | true  | JOB_FAILED
            cmd.run           | 'oops'                                   | 0 | false | JOB_FAILED
            test.false        | false                                    | 0 | true  |
            state.apply       | {a: {result: true}, b: {result: null}}   | 0 | true  |
            state.apply       | {a: {result: true}, b: {result: false}}  | 0 | true  | STATES_FAILED
            state.low         | {result: false, comment: 'no'}           | 0 | true  | STATES_FAILED
            state.highstate   | ['Rendering SLS failed']                 | 0 | true  | STATE_ERRORS
            state.show_states | ['nginx', 'users']                       | 0 | true  |
            grains.items      | {a: {result: false}}                     | 0 | true  |
            """)
    void judging(String fun, String value, int retcode, boolean success, Reason.Code failure) {
        Reason reason = ReturnJudge.failureOf(
                Call.of(fun), new JobReturn(Json.fields("v: " + value).get("v"), retcode, success, false));

        assertThat(reason == null ? null : reason.code()).isEqualTo(failure);
    }

    @Test
    void namesSortAsPeopleExpectAndConsistently() {
        List<MinionId> sorted = Stream.of(
                        "0", "9a", "10", "a", "a-1", "a01", "a1", "a1b", "a2", "a010", "a99999999999999999999", "ab")
                .map(MinionId::new)
                .toList();
        for (int i = 0; i < sorted.size(); i++) {
            for (int j = 0; j < sorted.size(); j++) {
                assertThat(Integer.signum(sorted.get(i).compareTo(sorted.get(j))))
                        .as(i + " and " + j)
                        .isEqualTo(Integer.signum(i - j));
            }
        }
    }
}
