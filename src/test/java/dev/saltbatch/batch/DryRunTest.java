package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.master.Publish;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DryRunTest {
    private static final String AROUND =
            "batch: 1, tgt: ['m1'], max_failures: 0, on_failure: 'rollback', rollback: [{fun: 'app.undo'}],"
                    + "rescue: [{fun: 'app.revert'}], always: [{run_on: 'lb', fun: 'lb.ready'}], silence: {monitor: 'alerts', matchers: ['a=b']},"
                    + "steps: [{run_on: 'lb', fun: 'lb.drain'}, ";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{fun: 'state.apply', arg: ['test=True']}]",
                "{fun: 'state.apply', kwarg: {test: true}, restarts: true}]",
                "{fun: 'state.apply', arg: ['test=False']}, {fun: 'system.reboot', onlyif: 'x'}], dry_run: true",
                "{fun: ['state.sls', 'state.highstate']}], dry_run: true"
            })
    void onlyTheStateRunIsSentAndOnlyAsATest(String steps) {
        var batch = givenBatch(AROUND + steps).on("m1", "lb").started();

        batch.failsOn("m1");

        assertThat(batch.outcome()).isEqualTo("failed/max_failures");
        assertThat(batch.sent(Publish.Purpose.JOB))
                .singleElement()
                .matches(job -> job.call().isDryRun());
        assertThat(batch.monitorCalls).isEmpty();
        assertThat(batch.rows.spec)
                .matches(spec -> spec.dryRun()
                        && spec.rollback() == null
                        && !spec.controls().failures().rollsBack());
        assertThat(batch.rows
                        .history
                        .get(batch.rows.history.keySet().iterator().next())
                        .text())
                .contains("leaves out step 1, lb.drain on lb;", "rescue step 1", "rollback");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{fun: 'state.apply', arg: ['test=True']}, {fun: 'state.apply'}]",
                "{fun: 'state.apply', arg: ['test=True']}, {fun: 'cmd.run'}]",
                "{fun: 'state.apply', arg: ['test=True']}, {fun: 'cmd.run', retries: 3}], dry_run: false"
            })
    void aTestBeforeTheRealThingIsARealRun(String steps) {
        var batch = givenBatch(AROUND + steps).on("m1", "lb").started();

        batch.succeedsOn("lb");
        batch.returns("m1", Map.of("a", Collections.singletonMap("result", null)), 0);
        batch.succeedsOn("m1", "lb");

        assertThat(batch.outcome()).isEqualTo("succeeded");
        assertThat(batch.rows.spec.dryRun()).isFalse();
    }

    @Test
    void aDryRunCanBeginAtAStepThatItLeavesOut() {
        var batch = givenBatch(
                        "batch: 1, dry_run: true, from_step: 'b', steps: [{fun: 'state.sls'}, {name: 'b', fun: 'a.b'}, {fun: 'state.apply'}]")
                .on(1)
                .started();

        batch.succeedsOn("m1");

        assertThat(batch.sent(Publish.Purpose.JOB))
                .extracting(job -> job.call().toString())
                .containsExactly("test.ping", "state.apply");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            steps: [{fun: 'state.test'}, {fun: 'system.reboot'}] | dry_run: is missing. The state runs have test=True, but step 2, system.reboot would run for real.
            fun: 'pkg.upgrade', dry_run: true                    | dry_run: only a state run can be tested
            fun: 'state.high', dry_run: true, transport: 'ssh'   | fun: state.high ignores test=True over salt-ssh
            fun: 'state.template', kwarg: {test: true}           | fun: state.template ignores test=True, and would run for real
            fun: 'pkg.upgrade', arg: ['test=True']               | fun: pkg.upgrade ignores test=True
            steps: [{fun: 'state.test'}, {fun: 'a.b'}], dry_run: true, from_step: 2 | from_step: this dry run has no test
            """)
    void whatMayOrMayNotBeADryRunIsRefused(String fields, String message) {
        assertThatThrownBy(() -> givenBatch("batch: 1, " + fields).started()).hasMessageStartingWith(message);
    }
}
