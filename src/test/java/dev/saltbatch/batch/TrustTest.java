package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.Restrictions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A master that has restarted takes publishes that reach nobody, and a minion that has restarted has forgotten its JIDs. */
class TrustTest {
    private static final CallFailure NO_REPLY =
            new CallFailure(CallFailure.Kind.UNKNOWN, Reason.Code.MASTER_UNREACHABLE.because("No reply."));
    private static final CallFailure REFUSED =
            new CallFailure(CallFailure.Kind.REFUSED, Reason.Code.REFUSED.because("Not allowed."));

    @ParameterizedTest
    @ValueSource(strings = {"gap", "restart", "freeze", "stall", "pause"})
    void afterAnySignOfTroubleAMinionIsPingedAgainBeforeItIsSentWork(String trouble) {
        var batch = givenBatch("batch: 1").on(3).started();
        batch.secondsPass(300);
        batch.dies("m2");
        switch (trouble) {
            case "gap" -> batch.streamOpens();
            case "restart" -> batch.serviceRestarts();
            case "pause" ->
                Stream.of(Command.Kind.PAUSE, Command.Kind.RESUME)
                        .forEach(kind -> batch.command(new Command(kind, "ada")));
            case "stall" -> batch.masterStalls();
            default ->
                Stream.of(new Restrictions("Frozen.", Map.of()), Restrictions.NONE)
                        .forEach(batch::restrict);
        }

        batch.succeedsOn("m1");
        batch.secondsPass(100);

        assertThat(batch.outcomeOf("m2")).isEqualTo("down/lost");
        assertThat(batch.slices()).containsExactly("[m1]", "[m3]");
    }

    @ParameterizedTest
    @CsvSource({"nothing, 1", "gap, 0", "sign-in, 0"})
    void aLostJobIsSentAgainOnlyIfNothingCouldHaveHiddenARestart(String meanwhile, int runs) {
        var batch = givenBatch("batch: 1")
                .on(1)
                .with(story ->
                        story.publishFault = publish -> publish.purpose() == Publish.Purpose.JOB ? NO_REPLY : null)
                .started();
        batch.publishFault = publish -> null;
        batch.secondsPass(120);
        while (batch.sent(Publish.Purpose.PROBE).stream()
                .noneMatch(probe -> probe.call().arg().contains("0"))) {
            batch.secondsPass(0.5);
        }
        switch (meanwhile) {
            case "gap" -> batch.streamOpens();
            case "sign-in" -> batch.tell(new Input.Reconnected(new MinionId("m1")));
            default -> {}
        }

        batch.secondsPass(200);

        assertThat(batch.starts).hasSize(runs);
        assertThat(batch.outcomeOf("m1")).isEqualTo(runs == 1 ? "running" : "timed_out/delivery_unknown");
    }

    @Test
    void anEchoSettlesAPublishWhoseReplyIsLost() {
        var batch = givenBatch("batch: 1").on(1);
        batch.publishFault =
                publish -> publish.purpose() == Publish.Purpose.JOB && batch.deliver(publish) != null ? NO_REPLY : null;
        batch.repliesComeLast = true;
        batch.with(story -> story.diesOnGettingItsJob = true).started();

        assertThat(batch.rows.status.checkpoint().slices().open()).isZero();
        assertThat(batch.outcome()).isNotEqualTo("running/settling_publish");
    }

    @ParameterizedTest
    @CsvSource({"PING, 'failed/refused', 0", "JOB, 'failed/refused', 0", "PROBE, 'stopping/refused', 1"})
    void aRefusalOfWhatEveryBatchNeedsStopsIt(Publish.Purpose purpose, String outcome, int runs) {
        var batch = givenBatch("batch: 1")
                .on(2)
                .with(story -> story.publishFault = publish -> publish.purpose() == purpose ? REFUSED : null)
                .started();
        batch.secondsPass(20);

        assertThat(batch.outcome()).isEqualTo(outcome);
        assertThat(batch.starts).hasSize(runs);
        assertThat(batch.sent(purpose)).hasSize(1);
    }

    @Test
    void aPingThatTheMasterKeepsAnsweringWithAnErrorIsGivenUp() {
        var error = new CallFailure(CallFailure.Kind.ERROR, Reason.Code.MASTER_UNREACHABLE.because("500."));
        var batch = givenBatch("batch: 1")
                .on(1)
                .with(story -> story.publishFault = publish -> error)
                .started();
        batch.secondsPass(60);

        assertThat(batch.sent(Publish.Purpose.PING)).hasSize(3);
        assertThat(batch.outcome()).isEqualTo("failed/refused");
    }

    @Test
    void anErrorIsNotTakenForTheNameOfAGroup() {
        var batch = givenBatch("batch: 2, group_by: 'rack', group_limit: 1")
                .on(2)
                .with(story -> story.inBlackout.add("m1"))
                .started();

        assertThat(batch.outcomeOf("m1")).isEqualTo("down/no_answer");
        assertThat(batch.starts).containsExactly("m2");
    }
}
