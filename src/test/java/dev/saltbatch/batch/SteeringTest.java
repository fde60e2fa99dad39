package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import org.junit.jupiter.api.Test;

/** What pauses a batch, what a resume releases, and what the history says of it. */
class SteeringTest {

    private static final Command PAUSE = new Command(Command.Kind.PAUSE, "ada");
    private static final Command RESUME = new Command(Command.Kind.RESUME, "ada");

    @Test
    void aTrippedBudgetIsShownBeforeAPersonsPauseAndOneResumeReleasesBothAlsoAfterARestart() {
        var batch = givenBatch("batch: 1, max_failures: 0, on_failure: 'pause'")
                .on(2)
                .started();
        batch.command(PAUSE);
        batch.failsOn("m1");
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("paused/max_failures");
        assertThat(batch.rows.status.checkpoint().controls().furtherHolds()).hasSize(1);

        batch.command(RESUME);
        batch.command(new Command(Command.Kind.CANCEL, "ada"));
        batch.succeedsOn("m2");

        assertThat(batch.rows.history.values())
                .extracting(HistoryEntry::text)
                .containsExactly(
                        "2 of 2 minions answered the ping.",
                        "Paused; running minions may finish.",
                        "1 minion failed or timed out; max_failures is 0. Resume to forgive them and go on.",
                        "Resumed; the failures so far are forgiven.",
                        "Cancelled; running minions may finish.",
                        "Ended cancelled. Cancelled by ada.");
    }

    @Test
    void aResumeOfAnEarlierPauseDoesNotReleaseALaterOne() {
        var batch = givenBatch("batch: 1").on(2).started();
        batch.command(PAUSE);
        String first = batch.rows.status.pauseId();
        batch.command(RESUME);
        batch.command(PAUSE);

        batch.command(new Command(Command.Kind.RESUME, "bob", null, null, first));

        assertThat(batch.outcome()).isEqualTo("paused/paused");
    }

    @Test
    void expiredCredentialsPauseTheBatchAndFailNobody() {
        var expired = new CallFailure(CallFailure.Kind.REFUSED, Reason.Code.CREDENTIALS_EXPIRED.because("Expired."));
        var batch = givenBatch("batch: 1, steps: [{fun: 'a.one'}, {fun: 'a.two'}]")
                .on(1)
                .started();
        batch.publishFault = publish -> publish.purpose() == Publish.Purpose.JOB ? expired : null;
        batch.succeedsOn("m1");
        batch.secondsPass(600);
        assertThat(batch.outcome() + " " + batch.outcomeOf("m1")).isEqualTo("paused/credentials_expired running");
        assertThat(batch.slices()).hasSize(2);

        batch.publishFault = publish -> null;
        batch.command(RESUME);
        batch.succeedsOn("m1");

        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void aConditionIsAskedAgainAfterAPause() {
        var batch = givenBatch("batch: 1, steps: [{fun: 'app.deploy', onlyif: 'x'}]")
                .on(1)
                .started();
        batch.command(PAUSE);
        batch.returns("m1", 0, 0);

        batch.command(RESUME);
        batch.returns("m1", 1, 0);

        assertThat(batch.timesAsked("app.deploy")).isZero();
        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded/passed_over");
    }

    @Test
    void aKillSendsNoFurtherStepAndSkipsAMinionThatWasSentNothing() {
        var batch = givenBatch("batch: 2, max_failures: 5, retries: 1, retry_delay: 60")
                .on(3)
                .started();
        batch.failsOn("m1");
        batch.dies("m3");
        batch.streamOpens();
        batch.succeedsOn("m2");
        assertThat(batch.outcomeOf("m3")).isEqualTo("running/checking");

        batch.command(new Command(Command.Kind.KILL, "ada"));

        assertThat(batch.outcomeOf("m1") + " " + batch.outcomeOf("m3")).isEqualTo("failed/killed skipped/cancelled");
        assertThat(batch.starts).containsExactly("m1", "m2");
    }
}
