package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest {
    private static final String TWO_STEPS = "steps: [{fun: 'lb.drain'}, {fun: 'lb.undrain'}], ";

    private static List<String> jobs(Story batch) {
        return batch.sent(Publish.Purpose.JOB).stream()
                .map(job -> job.call() + " " + job.target().tgt())
                .toList();
    }

    @Test
    void stepsRunInOneSlotAndEachLaterStepHasOneJid() {
        var batch = givenBatch(TWO_STEPS + "batch: 1").on(2).started();
        batch.succeedsOn("m1", "m1");
        batch.serviceRestarts();
        batch.succeedsOn("m2", "m2");

        assertThat(jobs(batch)).containsExactly("lb.drain [m1]", "lb.undrain [m1]", "lb.drain [m2]", "lb.undrain [m2]");
        assertThat(batch.sent(Publish.Purpose.JOB).stream().map(Publish::jid).distinct())
                .hasSize(2);
        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void aFailedStepEndsTheMinion() {
        var batch = givenBatch(TWO_STEPS + "batch: 1").on(1).started();

        batch.failsOn("m1");

        assertThat(batch.minion("m1").reason().text()).isEqualTo("Step 1, lb.drain: The job returned retcode 1.");
        assertThat(jobs(batch)).hasSize(1);
    }

    @Test
    void aLateReturnStartsNoFurtherStep() {
        var batch = givenBatch(TWO_STEPS + "batch: 2").on(2).started();
        batch.silent.add("m1");
        batch.secondsPass(70);

        batch.succeedsOn("m1");

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/lost");
        assertThat(jobs(batch)).hasSize(1);
    }

    @Test
    void aRetryFollowsAFailedReturnAndNeverSilence() {
        var batch = givenBatch("batch: 2, retries: 1, retry_delay: 5").on(2).started();
        batch.dies("m2");
        batch.failsOn("m1");
        batch.secondsPass(4);
        batch.serviceRestarts();
        assertThat(batch.outcomeOf("m1")).isEqualTo("running/retry_delay");

        batch.secondsPass(1);
        batch.failsOn("m1");
        batch.secondsPass(100);

        assertThat(batch.starts).containsExactly("m1", "m2", "m1");
        assertThat(batch.rows.status.counts()).isEqualTo(new Counts(0, 0, 0, 0, 1, 1, 0, 0));
    }

    @Test
    void aRebootHoldsItsSlotUntilANewProcessAnswers() {
        var batch = givenBatch("batch: 1, restarts: true").on(2).started();
        batch.returns("m1", "rebooting in a minute", 0);
        batch.secondsPass(60); // it still answers, as the old process
        batch.dies("m1");
        batch.secondsPass(400);
        batch.serviceRestarts();
        assertThat(batch.outcomeOf("m1")).isEqualTo("running/restarting");

        batch.comesBack("m1");
        batch.secondsPass(10);

        assertThat(batch.running()).containsExactly("m2");
        assertThat(batch.rows.attempts.values())
                .singleElement()
                .matches(attempt -> attempt.state() == MinionState.SUCCEEDED
                        && attempt.returned().value().equals("rebooting in a minute"));
    }

    @Test
    void aRestartProvesNothingWhileTheJobMayStillBeOnItsWay() {
        var unknown = new CallFailure(CallFailure.Kind.UNKNOWN, Reason.Code.MASTER_UNREACHABLE.because("Away."));
        var batch = givenBatch("batch: 1, restarts: true")
                .on(2)
                .with(story ->
                        story.publishFault = publish -> publish.purpose() == Publish.Purpose.JOB ? unknown : null)
                .started();

        batch.comesBack("m1");
        batch.secondsPass(100);

        assertThat(batch.running()).containsExactly("m1");
    }

    @Test
    void aMinionThatNeverComesBackCountsAgainstTheBudget() {
        var batch = givenBatch("batch: 1, restarts: true, restart_timeout: 100, failhard: true")
                .on(2)
                .started();
        batch.dies("m1");
        batch.secondsPass(100);
        assertThat(batch.running()).containsExactly("m1");

        batch.secondsPass(10);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/restart_timeout");
        assertThat(batch.outcome()).isEqualTo("failed/max_failures");
    }

    @ParameterizedTest
    @CsvSource({"7, 1000, false", "7, 1002, false", "7, 1600, true", "8, 1000, true"})
    void aRebootIsRecognisedEvenIfTheProcessIdRepeats(int pid, int bootedAt, boolean isNew) {
        assertThat(new ProcessIdentity(pid, bootedAt, 20).follows(new ProcessIdentity(7, 1000, 500)))
                .isEqualTo(isNew);
    }

    @Test
    void aCancelledMinionFinishesItsStepsUnlessKilled() {
        var batch = givenBatch(TWO_STEPS + "batch: 2").on(3).started();
        batch.command(new Command(Command.Kind.CANCEL, "portal"));
        batch.succeedsOn("m1", "m1");
        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded");

        batch.command(new Command(Command.Kind.KILL, "portal"));
        batch.secondsPass(2);

        assertThat(batch.working).isEmpty();
        assertThat(batch.outcomeOf("m2")).isEqualTo("timed_out/killed");
        assertThat(batch.outcome()).isEqualTo("cancelled/cancelled");
    }
}
