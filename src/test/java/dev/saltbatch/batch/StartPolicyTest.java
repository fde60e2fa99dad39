package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rule keeps a minion from starting, and whose reason is shown. */
class StartPolicyTest {
    @Test
    void theFirstObjectionInTheListIsTheReason() {
        var batch = givenBatch("batch: 2, batch_wait: 600").on(4).started();
        batch.succeedsOn("m1");
        assertThat(batch.outcome()).isEqualTo("running/batch_wait");

        batch.restrict(new Restrictions("Frozen.", Map.of()));
        assertThat(batch.outcome()).isEqualTo("running/frozen");

        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        assertThat(batch.outcome()).isEqualTo("paused/paused");
    }

    @Test
    void noSlotIsGrantedWhileNobodyWouldHearTheReturn() {
        var batch = givenBatch("batch: 2, batch_wait: 10").on(3).started();
        batch.succeedsOn("m1");
        batch.streamCloses();
        batch.secondsPass(20);

        assertThat(batch.running()).containsExactly("m2");
        assertThat(batch.outcome()).isEqualTo("running/stream_down");
    }

    @Test
    void maxRunningCountsTheSlotsOfAllBatchesAlsoAfterARestart() {
        MasterProfile usual = MasterProfile.USUAL;
        var batch = givenBatch("batch: 5")
                .on(5)
                .with(story -> {
                    story.master = new MasterProfile(
                            false,
                            usual.deliveryGrace(),
                            usual.timeout(),
                            usual.gatherJobTimeout(),
                            usual.lostAfter(),
                            usual.batchDelay(),
                            3,
                            usual.ssh());
                    story.heldByOthers.add("elsewhere");
                })
                .started();
        batch.succeedsOn("m1");
        batch.serviceRestarts();
        batch.secondsPass(5);
        assertThat(batch.running()).containsExactly("m2", "m3");
        assertThat(batch.outcome()).isEqualTo("running/max_running");

        batch.otherBatchFrees("elsewhere");

        assertThat(batch.running()).containsExactly("m2", "m3", "m4");
    }

    @ParameterizedTest
    @CsvSource({
        "'exclusive: true', queued/exclusive",
        "'exclusive: false', running",
        "'exclusive: false, transport: ssh', queued/exclusive"
    })
    void aMinionInAnotherBatchWaitsUnlessTheRequestSharesItAndItIsNoHost(String fields, String outcome) {
        var batch = givenBatch("batch: 1, tgt: ['m1'], " + fields.replace("ssh", "'ssh'"))
                .on(1)
                .with(story -> story.heldByOthers.add("m1"))
                .started();

        assertThat(batch.outcomeOf("m1")).isEqualTo(outcome);
    }

    @Test
    void aCanaryThatFailsItsCheckLeavesItsPlaceToTheNext() {
        var batch = givenBatch(
                        "batch: [1, 5], max_failures: 5, tgt: ['m1', 'm2', 'm3'], steps: [{run_on: 'lb', fun: 'lb.drain', arg: ['${minion.grains.ip}']}, {fun: 'pkg.upgrade'}]")
                .on("m1", "m2", "m3", "lb")
                .with(story -> story.grains.putAll(Map.of("m2", "10.0.0.2", "m3", "10.0.0.3")))
                .started();

        assertThat(batch.outcomeOf("m1")).isEqualTo("failed/unsafe_value");
        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void aGateThatClosesAndOpensIsOnRecordAndIsNotAskedDuringAPause() {
        var batch = givenBatch("batch: 1, gates: [{monitor: 'metrics', query: 'errors', max: 1}]")
                .on(2)
                .started();
        batch.gate = GateReading.Outcome.FAIL;
        batch.secondsPass(35);
        batch.gate = GateReading.Outcome.PASS;
        batch.secondsPass(35);
        assertThat(batch.rows.history.values())
                .extracting(HistoryEntry::kind)
                .containsExactly(
                        HistoryEntry.Kind.STARTED, HistoryEntry.Kind.GATE_CLOSED, HistoryEntry.Kind.GATE_OPENED);

        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        batch.monitorCalls.clear();
        batch.secondsPass(300);

        assertThat(batch.monitorCalls).isEmpty();
    }

    private static Restrictions nights(int seconds) {
        return new Restrictions(
                null,
                Map.of(
                        "nights",
                        new OpeningHours(Stream.of(0, 1000)
                                .map(Story.START::plusSeconds)
                                .map(start -> new Window(start, start.plusSeconds(seconds)))
                                .toList())));
    }

    @Test
    void maxDownAlsoCountsTheMinionsThatAreDownAtALaterOpening() {
        var batch = givenBatch("batch: 1, calendar: 'nights', max_down: 0")
                .on(3)
                .with(story -> story.restrictions = nights(100))
                .started();
        batch.secondsPass(200);
        batch.succeedsOn("m1");
        batch.dies("m2");

        batch.secondsPass(900);

        assertThat(batch.outcome() + " " + batch.outcomeOf("m3"))
                .isEqualTo("failed/too_many_down skipped/too_many_down");
    }

    @Test
    void aMinionThatHasOnlyBeenAskedItsConditionIsSkippedOnceItFitsNoOpening() {
        var batch = givenBatch("batch: 1, calendar: 'nights', reserve: 50, steps: [{fun: 'app.deploy', onlyif: 'x'}]")
                .on(1)
                .with(story -> story.restrictions = nights(100))
                .started();
        batch.restrict(nights(40));

        batch.returns("m1", 0, 0);

        assertThat(batch.outcomeOf("m1") + " " + batch.outcome())
                .isEqualTo("skipped/fits_no_window failed/fits_no_window");
    }

    @Test
    void aCanaryThatIsPassedOverEndsNoStage() {
        var batch = givenBatch("batch: [1, 5], approve_stages: true, steps: [{fun: 'app.deploy', onlyif: 'x'}]")
                .on(3)
                .started();

        batch.returns("m1", 1, 0);
        assertThat(batch.running()).containsExactly("m2");

        batch.returns("m2", 0, 0);
        batch.succeedsOn("m2");
        assertThat(batch.rows.status.reason().text()).startsWith("Stage 1 of 2 has ended.");
    }

    @Test
    void nobodyStartsIfTheExecutorOfAnAutomaticRollbackIsDown() {
        var batch = givenBatch(
                        "batch: 1, tgt: ['m1'], max_failures: 0, on_failure: 'rollback', rollback: [{run_on: 'lb', fun: 'lb.ready'}]")
                .on("m1")
                .withDeadKeys("lb")
                .started();
        batch.secondsPass(20);

        assertThat(batch.outcome()).isEqualTo("failed/executor_down");
        assertThat(batch.starts).isEmpty();
    }
}
