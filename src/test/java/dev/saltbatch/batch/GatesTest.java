package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.HistoryEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GatesTest {
    private static final String GATE = "gates: [{monitor: 'metrics', query: 'errors', max: 1}], ";

    @ParameterizedTest
    @EnumSource(names = {"FAIL", "UNKNOWN"})
    void onlyAPassStartsMinionsAndThoseAtWorkFinish(GateReading.Outcome bad) {
        var batch = givenBatch(GATE + "batch: 1").on(3).started();
        batch.gate = bad;
        batch.secondsPass(31);
        batch.succeedsOn("m1");
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("running/gate");

        batch.gate = GateReading.Outcome.PASS;
        batch.secondsPass(30);

        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void aStageIsWatchedAndAGateThatStaysClosedStopsTheBatch() {
        var batch = givenBatch(GATE + "batch: [1, 2], stage_wait: 100, gate_timeout: 45")
                .on(3)
                .started();
        batch.succeedsOn("m1");
        batch.secondsPass(95);
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("running/stage_wait");

        batch.gate = GateReading.Outcome.FAIL;
        batch.secondsPass(49);
        assertThat(batch.outcome()).isEqualTo("running/gate");
        batch.secondsPass(1);

        assertThat(batch.outcome()).isEqualTo("failed/gate_failed");
        assertThat(batch.starts).containsExactly("m1");
    }

    @ParameterizedTest
    @CsvSource({"'[1, 2]', FAIL, failed/gate_failed", "3, UNKNOWN, failed/gate_failed", "'[1, 2]', PASS, succeeded"})
    void theLastStageIsWatchedToo(String stages, GateReading.Outcome afterwards, String outcome) {
        var batch = givenBatch(GATE + "stage_wait: 100, gate_timeout: 45, batch: " + stages)
                .on(3)
                .started();
        batch.succeedsOn("m1");
        batch.secondsPass(100);
        batch.succeedsOn("m2", "m3");
        batch.secondsPass(90);
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("running/stage_wait");

        batch.gate = afterwards;
        batch.secondsPass(10);
        assertThat(batch.outcome()).isEqualTo(afterwards == GateReading.Outcome.PASS ? outcome : "running/gate");
        batch.secondsPass(45);

        assertThat(batch.outcome()).isEqualTo(outcome);
    }

    @Test
    void theLastMinionsOwnSilenceHidesNothingFromTheLastCheck() {
        var batch = givenBatch(
                        "batch: 1, gate_timeout: 0, gates: [{monitor: 'alerts', matchers: ['a=b']}], silence: {monitor: 'alerts', matchers: ['instance=\"${minion.id}\"']}")
                .on(1)
                .with(story -> story.silencesLinger = true)
                .started();
        batch.secondsPass(1);
        batch.succeedsOn("m1");
        batch.secondsPass(40);
        assertThat(batch.outcome()).isEqualTo("running/gate");

        batch.gate = GateReading.Outcome.FAIL;
        batch.tell(new Input.SilenceEnded());

        assertThat(batch.outcome()).isEqualTo("failed/gate_failed");
    }

    @Test
    void aGateThatFailsAfterTheLastMinionCanWaitForAPerson() {
        var batch = givenBatch(GATE + "batch: 1, gate_timeout: 0, on_failure: 'pause'")
                .on(1)
                .started();
        batch.gate = GateReading.Outcome.FAIL;
        batch.secondsPass(1);
        batch.succeedsOn("m1");
        assertThat(batch.outcome()).isEqualTo("paused/gate_failed");

        batch.gate = GateReading.Outcome.PASS;
        batch.command(new Command(Command.Kind.RESUME, "ada"));
        batch.secondsPass(30);

        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void aBatchOfTheFirstRulesEndsWithItsLastMinion() {
        var batch = givenBatch(GATE + "batch: 1")
                .on(1)
                .with(story -> story.rules = BatchSpec.FIRST_RULES)
                .started();
        batch.gate = GateReading.Outcome.FAIL;

        batch.succeedsOn("m1");

        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void aPausedBatchAsksNothingAndAResumeDoesNotPassTheGateOver() {
        var batch = givenBatch(GATE + "batch: 1, gate_timeout: 0, on_failure: 'pause'")
                .on(2)
                .with(story -> story.gate = GateReading.Outcome.FAIL)
                .started();
        batch.secondsPass(3600);
        assertThat(batch.outcome()).isEqualTo("paused/gate_failed");
        assertThat(batch.monitorCalls).hasSize(1);

        batch.command(new Command(Command.Kind.RESUME, "ada"));

        assertThat(batch.outcome()).isEqualTo("paused/gate_failed");
        assertThat(batch.starts).isEmpty();
    }

    @Test
    void aSilenceIsSetRenewedAndEndedAndAFailureIsOnRecord() {
        var batch = givenBatch("batch: 1, silence: {monitor: 'alerts', matchers: ['instance=~\"${minion.id}:.*\"']}")
                .on("a.lan", "b")
                .started();
        batch.secondsPass(101);
        batch.silenceResult = new SilenceResult(null, "Away.");
        batch.succeedsOn("a.lan");

        assertThat(batch.monitorCalls)
                .extracting(call -> call instanceof Effect.Silence set
                        ? set.id() + " " + set.matchers().get(0).value()
                        : "end")
                .containsExactly("null a\\.lan:.*", "s1 a\\.lan:.*", "end", "null b:.*");
        assertThat(batch.running()).containsExactly("b");
        assertThat(batch.rows.history.values())
                .extracting(HistoryEntry::text)
                .contains("The silence for b could not be set. Away. Its steps run all the same.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      gates: [{monitor: 'm', query: 'up'}]                          | gates[0].max: is missing
      gates: [{monitor: 'm', query: 'up', min: 2, max: '1e-3'}]     | gates[0].min: is above max
      gates: [{monitor: 'm', matchers: ['a="b" c="d"']}]            | is no matcher
            gates: [{monitor: 'm', matchers: ['{a="b"']}]                 | is no matcher
            gates: [{monitor: 'm', matchers: ['{}']}]                     | is no matcher
            gates: [{monitor: 'm', matchers: ['a=“b”']}]                  | is no matcher
            gates: [{monitor: 'm', matchers: {'a="b': null, 'c"': null}}] | is no matcher
            gates: [{monitor: 'm', query: 'up', empty: true, max: 1}]     | gates[0].max: does not go with empty
      gates: [{monitor: 'm', matchers: ['a="${minion.id}"']}]       | is not replaced
      gates: [{url: 'http://127.0.0.1:9', query: 'up', max: 1}]     | gates[0].url: no such field
      silence: {monitor: 'm', matchers: ['a="${minion.name}"']}     | is not known
      """)
    void aMistakeIsNamed(String fields, String complaint) {
        assertThatThrownBy(() -> givenBatch("batch: 1, " + fields).started()).hasMessageContaining(complaint);
    }
}
