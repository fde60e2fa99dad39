package dev.saltbatch.batch.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.ChangeRequest;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Returns that come with retcode 0. Their shapes are those of Salt 3006 to 3008; {@code VerdictsIT} gets the ones that a lab can. */
class StepJudgeTest {
    private static final String FAILURES = """
            cmd.script            | {pid: 0, retcode: 1, cache_error: true}                          | could not be fetched
            cmd.script            | {}                                                               | could not be started
            cmd.run               | 'sleep 9 : Timed out after 1 seconds'                            | ran into its timeout
            cmd.run_all           | {retcode: 1, stdout: 'sleep 9 : Timed out after 1 seconds'}      | exit code
            cmd.script_retcode    | 1                                                                | exit code
            cmd.tty               | {Error: 'The specified device is not a valid TTY'}               | could not be written
            http.query            | {status: 503, error: 'HTTP 503: Service Unavailable'}            | HTTP request failed
            http.query            | {Error: 'refused'}                                               | HTTP request failed
            http.query            | {status: 500, body: ''}                                          | HTTP request failed
            service.restart       | false                                                            | service could not
            system.reboot         | false                                                            | system refused
            pkg.hold              | {vim: {result: false, changes: {}}}                              | hold of a package
            pkg.hold              | {vim: {result: null, changes: {}}}                               | hold of a package
            pkg.install           | {git: {'install status': 'failed'}}                              | could not be installed
            pkg.install           | {git: 'Unable to locate package git'}                            | could not be installed
            pkg.install           | {git: {'not found': '9'}}                                        | could not be installed
            pkg.install           | 'Failed to cache salt://git.exe'                                 | could not be installed
            pkg.remove            | {git: {'uninstall status': 'failed'}}                            | could not be installed
            pkg.remove            | {git: {current: '2 no definition, cannot removed'}}              | could not be installed
            pkg.del_repo          | 'Error: the x repo does not exist in /etc/yum.repos.d'           | repository
            file.chown            | 'User does not exist'                                            | the user or the group
            file.set_mode         | 'Invalid Mode 9'                                                 | mode could not
            cp.get_file           | ''                                                               | Nothing was copied
            cp.get_dir            | []                                                               | Nothing was copied
            win_wua.install       | {Success: false, Updates: {}}                                    | Windows Update
            win_wua.list          | {Download: {Success: true}, Install: {Success: false, Updates: {}}} | Windows Update
            win_wua.install       | {Success: true, Updates: {a: {Result: 'Installation Failed'}}}   | Windows Update
            win_wua.get           | {Install: {Success: false, Updates: 'Nothing to install'}}       | Windows Update
            transactional_update.call  | {retcode: 1, comment: 'no snapshot'}                        | inside the transaction
            transactional_update.apply | {a: {result: true}, b: {result: false}}                     | 1 of 2 states failed
            state.run_request     | {}                                                               | no such request
            state.apply           | {name: 'Salt highstate run is disabled.', result: 'False', comment: 'Disabled'} | highstate is disabled
            state.apply           | {a: {result: null}, b: {result: true}}                           | 1 of 2 states were only tested
            state.low             | {result: null, comment: 'would change'}                          | 1 of 1 states were only tested
            state.sls             | {a: {result: true, comment: 'Not called, mocked'}}               | only tested
            """;

    private static Object value(String json) {
        return Json.fields("value: " + json).get("value");
    }

    private static String verdict(String fields, Object value, int retcode, Origin origin, int rules, Tuning tuning) {
        BatchSpec spec = BatchRequest.read(Json.merged(Json.fields("tgt: '*', batch: 1"), Json.fields(fields)))
                .resolve(MasterProfile.USUAL, rules);
        Reason failure = new StepJudge(spec, origin)
                .failureOf(new MinionId("m1"), 1, new JobReturn(value, retcode, retcode == 0, false), tuning);
        return failure == null ? "succeeded" : Reason.codeOf(failure) + ": " + failure.text();
    }

    private static String verdict(String fields, Object value) {
        return verdict(fields, value, 0, Origin.API, BatchSpec.RULES, Tuning.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = FAILURES)
    void aFailureInTheReturnIsOneUnlessTheRetcodeIsToDecideOrTheBatchIsOlder(String fun, String returned, String why) {
        String job = "fun: '" + fun + "'";
        assertThat(verdict(job, value(returned))).contains(why);
        assertThat(verdict("fun: ['test.ping', '" + fun + "']", Map.of("test.ping", true, fun, value(returned))))
                .contains(why);
        assertThat(verdict(job + ", judge: 'retcode'", value(returned))).isEqualTo("succeeded");
        assertThat(verdict(job, value(returned), 0, Origin.API, BatchSpec.FIRST_RULES, Tuning.NONE))
                .isEqualTo("succeeded");
    }

    @Test
    void eachRowOfTheTableHasACase() {
        assertThat(FAILURES.lines()
                        .map(line -> line.split("\\|", -1))
                        .flatMap(cells ->
                                ReportedFailures.in(
                                        new ReportedFailures.Part(Call.of(cells[0].strip()), 0, value(cells[1])))
                                        .stream()))
                .containsAll(ReportedFailures.ROWS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fun: 'cmd.script'                                   | {pid: 7, retcode: 0}
            fun: 'cmd.script', kwarg: {bg: true}                | {pid: 7, retcode: null}
            fun: 'cmd.run_all', kwarg: {ignore_retcode: true}   | {retcode: 1}
            fun: 'cmd.run'                                      | 7
            fun: 'http.query'                                   | {status: 204, body: ''}
            fun: 'system.reboot', arg: ['only_on_pending_reboot=True'] | false
            fun: 'pkg.install'                                  | {git: {old: '', new: '2'}}
            fun: 'pkg.install'                                  | {}
            fun: 'pkg.remove'                                   | {git: {current: 'not installed'}}
            fun: 'pkg.hold'                                     | {vim: {result: true}}
            fun: 'file.chown'                                   | null
            fun: 'file.set_mode'                                | '0644'
            fun: 'cp.get_file'                                  | '/etc/motd'
            fun: 'win_wua.list'                                 | {Install: {Success: false, Updates: 'Nothing to install'}}
            fun: 'win_wua.install'                              | {Success: true, Updates: {a: {Result: 'Installation Succeeded'}}}
            fun: 'state.apply'                                  | {a: {result: true}}
            fun: 'state.apply', arg: ['test=True']              | {a: {result: null}}
            fun: 'state.test'                                   | {a: {result: null}}
            fun: 'grains.items'                                 | {error: 'x', retcode: 1, Success: false}
            """)
    void aGoodReturnThatLooksAlikeIsASuccess(String fields, String returned) {
        assertThat(verdict(fields, value(returned))).isEqualTo("succeeded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            fun: 'a.b'                                     | succeeded
            steps: [{fun: 'a.b'}]                          | returned_false
            fun: 'a.b', retries: 1                         | returned_false
            fun: 'a.b', batch: [1, 2]                      | returned_false
            fun: 'a.b', max_failures: 3                    | returned_false
            fun: 'a.b', failhard: true                     | returned_false
            fun: 'a.b', rescue: [{fun: 'c.d'}]             | returned_false
            steps: [{fun: 'a.b', judge: 'retcode'}]        | succeeded
            steps: [{fun: 'a.b', expect: false}]           | succeeded
            """)
    void falseIsAFailureWhereTheBatchLeansOnTheVerdict(String fields, String verdict) {
        assertThat(verdict(fields, false)).startsWith(verdict);
        assertThat(verdict(fields, false, 0, Origin.LOCAL_BATCH, BatchSpec.RULES, Tuning.NONE))
                .isEqualTo("succeeded");
    }

    @Test
    void soItIsForOneOfSeveralServicesAndOnceABudgetIsGivenToALiveBatch() {
        assertThat(verdict("steps: [{fun: 'service.status'}]", Map.of("a", true, "b", false)))
                .startsWith("returned_false");
        assertThat(verdict(
                        "fun: 'a.b'",
                        false,
                        0,
                        Origin.API,
                        BatchSpec.RULES,
                        ChangeRequest.read(Map.of("max_failures", 1)).tuning()))
                .startsWith("returned_false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            http.query  | {status: 200}    | {status: 200, body: 'ok'}      | 0 | succeeded
            http.query  | {status: 200}    | {status: 204}                  | 0 | unexpected
            http.query  | {status: 200}    | {body: 'ok'}                   | 0 | unexpected
            http.query  | {status: 404}    | {status: 404, error: 'gone'}   | 0 | succeeded
            http.query  | {body: ''}       | {body: '', error: 'HTTP 503'}  | 0 | job_failed
            a.b         | {a: {b: [1.0]}}  | {a: {b: [1], c: 2}}            | 0 | succeeded
            cmd.script  | {retcode: 1}     | {retcode: 1, cache_error: true} | 0 | job_failed
            a.b         | [1]              | [1, 2]                         | 0 | unexpected
            a.b         | {a: null}        | {}                             | 0 | unexpected
            a.b         | false            | false                          | 1 | succeeded
            a.b         | false            | true                           | 0 | unexpected
            cmd.retcode | 3                | 3                              | 3 | succeeded
            cmd.run     | 'ok'             | 'ok'                           | 1 | job_failed
            cmd.run     | 1.1              | '1.1'                          | 0 | unexpected: The return is not what expect asks for. It is a text, and expect is a number.
            """)
    void expectIsMetBesideTheRetcodeUnlessItNamesTheOutcome(
            String fun, String expect, String returned, int retcode, String verdict) {
        assertThat(verdict(
                        "steps: [{fun: '" + fun + "', expect: " + expect + "}]",
                        value(returned),
                        retcode,
                        Origin.API,
                        BatchSpec.RULES,
                        Tuning.NONE))
                .startsWith(verdict);
    }

    @Test
    void aRetcodeThatIsJudgedAloneStillFailsAndAnExpectedListMustMatchItemByItem() {
        assertThat(verdict("fun: 'a.b', judge: 'retcode'", true, 2, Origin.API, BatchSpec.RULES, Tuning.NONE))
                .startsWith("job_failed");
        assertThat(verdict("fun: 'a.b', expect: [1, 2]", value("[1, 3]"), 0, Origin.API, BatchSpec.RULES, Tuning.NONE))
                .startsWith("unexpected");
    }
}
