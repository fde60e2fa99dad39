package dev.saltbatch.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestReaderTest {
    private static BatchSpec read(String fields) {
        return BatchRequest.read(Json.merged(Json.fields("tgt: '*', fun: 'test.ping', batch: 1"), Json.fields(fields)))
                .resolve(MasterProfile.USUAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            batch: '0'                  | batch: "0" would never start a minion.
            batch: 0                    | batch: 0 would never start a minion.
            batch: '0%'                 | batch: "0%" would never start a minion.
            batch: -1                   | batch: -1 is neither
            batch: 1.5                  | batch: 1.5 is neither
            batch: 'abc'                | batch: "abc" is neither
            batch: '101%'               | batch: "101%" is neither
            batch: true                 | batch: true is neither
            batch: null                 | batch: is missing.
            batch_size: 2               | batch_size: no such field. Did you mean "batch
            timout: 2                   | timout: no such field. Did you mean "timeout"?
            fun: null                   | fun: is missing.
            fun: 'cmd.run hunter2'      | fun: "cmd.run …" is not a Salt function.
            fun: ['a.b', 'c.d'], arg: ['x'] | arg: with a list in fun
            kwarg: 'hunter2'            | kwarg: must be an object
            tgt: ' '                    | tgt: " " is not a target.
            tgt: [' ', '']              | tgt: the list names no minion.
            tgt: [['a']]                | tgt: a list is not a minion's name.
            tgt: ['a'], tgt_type: 'glob' | tgt: a list does not go with tgt_type "glob".
            tgt_type: 'grains'          | tgt_type: "grains" is not known.
            tgt_type: 'pcre', expr_form: 'glob' | expr_form: "glob" contradicts tgt_type
            timeout: -1                 | timeout: -1 is not a duration.
            batch_delay: 'soon'         | batch_delay: "soon" is not a duration.
            job_timeout: '1:30'         | job_timeout: "1:30" could be hours and minutes, or minutes and seconds. Give 1h30m or 1m30s.
            wait_for_down: '1M'         | wait_for_down: "1M" could be minutes or months.
            job_timeout: '1h30'         | job_timeout: "1h30" is not a duration.
            job_timeout: '30m1h'        | job_timeout: "30m1h" is not a duration.
            job_timeout: '-5m'          | job_timeout: "-5m" is not a duration.
            job_timeout: '53w'          | job_timeout: "53w" is too long. Give at most a year.
            fun: null, steps: [{fun: 'a.b', onlyif: null}] | steps[0].onlyif: is empty
            arg: null                   | arg: is empty
            expect: null                | expect: is empty
            fun: null, steps: [{fun: 'a.b', arg: null}] | steps[0].arg: is empty
            fun: null, steps: [{fun: 'a.b', run_on: null}] | steps[0].run_on: is empty
            gates: [{monitor: 'm', query: 'q', min: 1, max: null}] | gates[0].max: is empty
            lost_after: 0               | lost_after: 0 leaves no time
            job_timeout: 1e30           | job_timeout: 1.0E30 is too long.
            subset: 2147483648          | subset: 2147483648 is too large. Give at most 999999999.
            late_minions: 'wait'        | late_minions: "wait" is not known. Give one of: skip, join.
            name: 'a\\u0000b'           | name: "a?b" will not do.
            module_executors: [1]       | module_executors: a list will not do.
            batch: []                   | batch: the list is empty.
            batch: [1, 0]               | batch: 0 would never start a minion.
            waves: 'yes'                | waves: "yes" will not do. Give true or false.
            max_failures: -1            | max_failures: -1 will not do.
            not_before: '2027-01-01T10:00' | not_before: "2027-01-01T10:00" is not a time with its offset.
            fun: null, steps: [{fun: 'a.b'}, {fnu: 'c.d'}] | steps[1].fnu: no such field. Did you mean "fun"?
            fun: null, steps: ['a.b']   | steps[0]: is not a step.
            retries: 1.5                | retries: 1.5 will not do.
            """)
    void aBadFieldIsNamedWithItsValueAndNoSecret(String fields, String message) {
        assertThatThrownBy(() -> read(fields))
                .isInstanceOf(BadRequest.class)
                .hasMessageStartingWith(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            batch: ' 3 '                          | batch: 3
            batch: 3.0                            | batch: 3
            batch: '%10'                          | batch: '10%'
            batch: ' 2.5 % '                      | batch: '2.5%'
            timeout: ' 0.5'                       | timeout: 0.5
            arg: 'uptime'                         | arg: ['uptime']
            tgt: 'a, b,,a', expr_form: 'list'     | tgt: ['a', 'b'], tgt_type: 'list'
            tgt: ['a', ' ', 'a', null, 7]         | tgt: 'a,7', tgt_type: 'list'
            timeout: null, kwarg: {}, gates: []   | name: null
            arg: '', expect: ''                   | arg: [''], expect: ''
            job_timeout: '30m'                    | job_timeout: 1800
            job_timeout: '1h 30min'               | job_timeout: 5400
            job_timeout: '1.5 Hours'              | job_timeout: 5400
            job_timeout: '1:30:00'                | job_timeout: 5400
            job_timeout: 'PT1H30M'                | job_timeout: 5400
            wait_for_down: '1w1d', timeout: '500ms' | wait_for_down: 691200, timeout: 0.5
            gather_job_timeout: 3                 | gather_job_timeout: 3, batch_presence_ping_timeout: 3
            batch: 1 | batch_delay: 1, batch_wait: 0, timeout: 5, gather_job_timeout: 10, lost_after: 60, late_minions: 'skip'
            """)
    void whatPeopleSendMeansWhatTheyMean(String sent, String meant) {
        assertThat(read(sent)).isEqualTo(read(meant));
    }

    @ParameterizedTest
    @ValueSource(strings = {"not_after", "max_failures", "batch_wait"})
    void aChangeDoesNotWidenTheWindowWithoutTheLimitThatWasToComeWithIt(String field) {
        assertThatThrownBy(() -> ChangeRequest.read(Json.fields("batch: '100%', " + field + ": ''")))
                .hasMessageStartingWith(field + ": is empty");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "limit_to",
                "count_as_down",
                "subset",
                "master",
                "gates",
                "stage_wait",
                "calendar",
                "reserve",
                "not_before",
                "not_after",
                "start_by",
                "approval",
                "approve_stages",
                "dry_run",
                "from_step",
                "max_failures",
                "failhard",
                "strict_failures",
                "max_down",
                "waves",
                "batch_wait",
                "order",
                "group_by",
                "group_limit",
                "groups_in_turn",
                "group_order",
                "job_timeout",
                "restarts",
                "kwarg"
            })
    void anEmptyKeyOfAFieldThatRestrictsIsRefusedButKeepsNoStoredBatchFromItsRetry(String field) {
        for (String nothing : List.of("null", "''")) {
            assertThatThrownBy(() -> read(field + ": " + nothing)).hasMessageStartingWith(field + ": is empty");
        }
        var stored = new Fields(Json.fields("tgt: '*', fun: 'test.ping', batch: 1, " + field + ": null"));
        assertThat(BatchRequest.keptBy(stored, Field.KeptBy.RETRY, Map.of()).resolve(MasterProfile.USUAL))
                .isEqualTo(read("batch: 1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            steps: [{fun: 'a.b'}]                  | fun             | steps
            failhard: true, max_failures: 2        | failhard        | max_failures
            strict_failures: true                  | strict_failures | max_failures
            on_failure: 'pause'                    | on_failure      | max_failures
            approve_stages: true                   | approve_stages  | batch
            group_limit: 1                         | group_limit     | group_by
            groups_in_turn: true                   | groups_in_turn  | group_by
            order: 'given'                         | order           | tgt_type
            subset: 2, late_minions: 'join'        | subset          | late_minions
            restarts: true, job_timeout: 5         | job_timeout     | restarts
            restart_timeout: 5                     | restart_timeout | restarts
            not_before: '2027-01-02T00:00:00Z', not_after: '2027-01-01T00:00:00Z' | not_after | not_before
            """)
    void optionsThatCannotCombineAreBothNamed(String fields, String one, String other) {
        assertThatThrownBy(() -> read(fields))
                .isInstanceOf(BadRequest.class)
                .hasMessageStartingWith(one + ": ")
                .hasMessageContaining(other);
    }
}
