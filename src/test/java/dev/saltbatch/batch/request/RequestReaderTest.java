package dev.saltbatch.batch.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.BatchSpec;
import dev.saltbatch.batch.MasterProfile;
import dev.saltbatch.lab.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestReaderTest {
    private static BatchSpec read(String fields) {
        return RequestReader.read(
                Json.merged(Json.fields("tgt: '*', fun: 'test.ping', batch: 1"), Json.fields(fields)),
                MasterProfile.USUAL);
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
            lost_after: 0               | lost_after: 0 leaves no time
            job_timeout: 1e30           | job_timeout: 1.0E30 is not a duration.
            late_minions: 'wait'        | late_minions: "wait" is not known. Give one of: skip, join.
            name: 'a\\u0000b'           | name: "a?b" will not do.
            module_executors: [1]       | module_executors: a list will not do.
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
            job_timeout: null, kwarg: null        | name: null
            gather_job_timeout: 3                 | gather_job_timeout: 3, batch_presence_ping_timeout: 3
            batch: 1 | batch_delay: 1, batch_wait: 0, timeout: 5, gather_job_timeout: 10, lost_after: 60, late_minions: 'skip'
            """)
    void whatPeopleSendMeansWhatTheyMean(String sent, String meant) {
        assertThat(read(sent)).isEqualTo(read(meant));
    }
}
