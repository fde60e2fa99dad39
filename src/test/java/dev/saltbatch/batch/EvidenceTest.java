package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stories about answers that do not mean what they seem to. */
class EvidenceTest {
    private static final CallFailure REFUSED =
            new CallFailure(CallFailure.Kind.REFUSED, Reason.Code.REFUSED.because("No."));
    private static final String QUEUED = "fun: 'state.apply', kwarg: {queue: true}, batch: 1";

    private static Story refusing(String function, String fields) {
        return givenBatch(fields)
                .with(story -> story.publishFault =
                        publish -> publish.call().toString().equals(function) ? REFUSED : null);
    }

    @ParameterizedTest
    @ValueSource(strings = {QUEUED, "fun: 'state.highstate', batch: 1"})
    void aStateRunKeepsItsSlotWhileItWaitsBehindAnother(String fields) {
        var batch = givenBatch(fields).on(2).with(story -> story.busy.add("m1")).started();
        batch.secondsPass(7200);
        assertThat(batch.outcomeOf("m1")).isEqualTo("running/waiting_on_minion");

        batch.busy.clear();
        batch.secondsPass(10);
        assertThat(batch.outcomeOf("m1")).isEqualTo("running");

        batch.working.clear();
        batch.secondsPass(60);
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/job_gone");
    }

    @Test
    void aWaitingJobIsNotCalledKilledUntilItHasStartedAndIsStopped() {
        var batch = givenBatch(QUEUED).on(1).with(story -> story.busy.add("m1")).started();
        batch.command(new Command(Command.Kind.KILL, "portal"));
        batch.secondsPass(603);
        assertThat(batch.running()).containsExactly("m1");

        batch.busy.clear();
        batch.tell(new Input.OtherStateRunEnded(new MinionId("m1")));
        batch.secondsPass(1);
        assertThat(batch.working).isEmpty();

        batch.secondsPass(10);
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/killed");
    }

    @Test
    void anAccountThatCannotSeeTheQueueWaitsAnHourAndSaysThatItDoesNotKnow() {
        var batch = refusing(Call.RUNNING_JOBS, QUEUED)
                .on(1)
                .with(story -> story.busy.add("m1"))
                .started();
        batch.secondsPass(3590);
        assertThat(batch.running()).containsExactly("m1");

        batch.secondsPass(40);
        assertThat(batch.minion("m1").reason().text()).contains("may still be waiting");
        assertThat(batch.timesAsked(Call.RUNNING_JOBS)).isOne();
    }

    @Test
    void aJobThatIsAThreadIsNeverSignalled() {
        var batch = givenBatch("batch: 1, job_timeout: 5")
                .on(2)
                .with(story -> story.threaded.add("m1"))
                .started();
        batch.secondsPass(100);
        batch.command(new Command(Command.Kind.KILL, "portal"));
        batch.serviceRestarts();
        batch.secondsPass(600);

        assertThat(batch.outcomeOf("m1")).isEqualTo("running/unstoppable");
        assertThat(batch.warnings).singleElement().asString().startsWith("The job on m1 could not be stopped");
        assertThat(batch.timesAsked(Call.TERM_JOB)).isZero();
    }

    @Test
    void aRefusedSignalLeavesNoOtherSlotIdle() {
        var batch = refusing(Call.TERM_JOB, "batch: 2, job_timeout: 5").on(4).started();
        batch.secondsPass(6);
        batch.succeedsOn("m2");
        assertThat(batch.working).containsOnlyKeys("m1", "m3");

        batch.secondsPass(6);
        batch.succeedsOn("m3");
        assertThat(batch.working).containsOnlyKeys("m1", "m4");
        assertThat(batch.timesAsked(Call.TERM_JOB)).isOne();
    }

    @Test
    void aRestartIsNoSuccessIfItsJobFailedUnheard() {
        var batch = givenBatch("batch: [1, 1], restarts: true").on(2).started();
        batch.finishesUnheard("m1", "error", 1);
        batch.comesBack("m1");
        batch.secondsPass(10);

        assertThat(batch.outcomeOf("m1")).isEqualTo("failed/job_failed");
        assertThat(batch.starts).containsExactly("m1");
    }

    @ParameterizedTest
    @CsvSource({
        "false, false, succeeded",
        "false, true, succeeded",
        "true, true, succeeded",
        "true, false, timed_out/job_gone"
    })
    void aRestartWithoutAReturnNeedsAnUnbrokenStreamOrAJobCache(boolean gap, boolean cache, String outcome) {
        var batch = givenBatch("batch: 1, restarts: true").on(1).started();
        batch.cacheFault = read -> cache ? null : new CacheResult.Found(null, Map.of());
        batch.dies("m1");
        if (gap) {
            batch.serviceRestarts();
        }
        batch.comesBack("m1");
        batch.secondsPass(10);

        assertThat(batch.outcomeOf("m1")).isEqualTo(outcome);
        assertThat(batch.published).noneMatch(publish -> publish.call().compound());
    }

    @Test
    void aJobThatOutlivesTheRestartOfItsMinionKeepsItsSlot() {
        var batch = givenBatch("batch: 1, restarts: true").on(2).started();
        batch.comesBack("m1");
        batch.secondsPass(2000);
        assertThat(batch.running()).containsExactly("m1");

        batch.succeedsOn("m1");
        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void errorsInPlaceOfAnswersCountAsSilence() {
        var batch = givenBatch("batch: 1").on(2).started();
        batch.inBlackout.add("m1");
        batch.secondsPass(65);

        assertThat(batch.minion("m1").reason().text()).contains("minion_blackout");
        assertThat(batch.running()).containsExactly("m2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"batch: 3", "batch: 3, restarts: true, restart_timeout: 100", "batch: 3, fun: 'state.apply'"})
    void aStreamThatBreaksEveryEightSecondsHoldsNoSlotForEverAndBlamesNoLiveMinion(String fields) {
        var batch = givenBatch(fields + ", max_down: 1")
                .on(3)
                .withDeadKeys("gone")
                .started(); // it waits for the whole ping
        breakStream(batch, 20);
        assertThat(batch.running()).containsExactly("m1", "m2", "m3");

        batch.dies("m1");
        batch.working.remove("m2");
        breakStream(batch, 25);
        assertThat(batch.in(MinionState.TIMED_OUT)).contains("m1", "m2");
        assertThat(batch.running()).isEqualTo(fields.contains("restarts") ? List.of() : List.of("m3"));
    }

    private static void breakStream(Story batch, int times) {
        for (int time = 0; time < times; time++) {
            batch.secondsPass(8);
            batch.streamCloses();
            batch.streamOpens();
        }
    }

    @Test
    void aMinionThatAnswersThePingWithoutBeingListedIsNamed() {
        var batch =
                givenBatch("batch: 1, tgt: 'rack:r1', tgt_type: 'grain'").on(1).started();
        batch.arrives(batch.sent(Publish.Purpose.PING).get(0).jid(), "moved", new JobReturn(true, 0, true, false));

        assertThat(batch.warnings).singleElement().asString().startsWith("moved answered the ping");
    }

    @Test
    void theReturnsReadFromTheCacheGrowNoFasterThanTheBatch() {
        assertThat(returnsReadFor(4000) / returnsReadFor(1000)).isLessThan(6); // the square would be 16
    }

    /** The stream breaks after every ten returns. */
    private static double returnsReadFor(int minions) {
        var batch = givenBatch("batch: 10").on(minions).started();
        batch.secondsPass(0.1);
        var read = new AtomicLong();
        batch.cacheFault = request -> {
            read.addAndGet(batch.cached.getOrDefault(Story.JID, Map.of()).size());
            return null;
        };
        while (!batch.working.isEmpty()) {
            batch.succeedsOn(batch.working.keySet().toArray(String[]::new));
            batch.streamOpens();
            batch.secondsPass(1);
        }
        assertThat(batch.outcome()).isEqualTo("succeeded");
        return read.doubleValue();
    }

    @Test
    void anotherPidIsNoRestartIfTwoProcessesShareTheId() {
        var batch = givenBatch("batch: 1, restarts: true, restart_timeout: 20")
                .on(1)
                .started();
        batch.arrives(batch.sent(Publish.Purpose.PROBE).get(0).jid(), "m1", new JobReturn(77, 0, true, false));
        batch.succeedsOn("m1");
        batch.comesBack("m1");
        batch.secondsPass(40);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/restart_timeout");
        assertThat(batch.warnings).singleElement().asString().startsWith("m1 answered twice");
    }
}
