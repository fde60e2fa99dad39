package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Command;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestoreGuardTest {
    private static final Command RESTORED = new Command(Command.Kind.RESTORED, "saltbatch");

    @Test
    void afterARestoreNoLaterStepIsSentEither() {
        var batch = givenBatch("batch: 1, steps: [{fun: 'first.step'}, {fun: 'second.step'}]")
                .on(2)
                .started();

        batch.command(RESTORED);
        batch.serviceRestarts();
        batch.succeedsOn("m1");

        assertThat(batch.starts).containsExactly("m1");
        assertThat(List.of(batch.outcomeOf("m1"), batch.outcomeOf("m2"))).containsOnly("timed_out/restored");
        assertThat(batch.outcome()).isEqualTo("failed/restored");
    }

    @Test
    void aMasterThatRefusesItsJobCacheHoldsUpNeitherATakeoverNorARestore() {
        var batch = givenBatch("batch: 1").on(3).started();
        batch.cacheFault = read -> new CallFailure(CallFailure.Kind.REFUSED, Reason.Code.REFUSED.because("No."));

        batch.tell(new Input.Inherited());
        batch.succeedsOn("m1");
        assertThat(batch.running()).containsExactly("m2");

        batch.command(RESTORED);
        batch.succeedsOn("m2");
        batch.secondsPass(2);
        assertThat(batch.outcomeOf("m3")).isEqualTo("timed_out/restored");
    }

    @Test
    void nothingIsSentWhileTheJobCacheHasNotAnswered() {
        var batch = givenBatch("batch: 1").on(2).started();
        batch.cacheFault =
                read -> new CallFailure(CallFailure.Kind.NOT_SENT, Reason.Code.MASTER_UNREACHABLE.because("Away."));
        batch.tell(new Input.Inherited());

        batch.succeedsOn("m1");
        batch.secondsPass(60);
        assertThat(batch.starts).containsExactly("m1");

        batch.cacheFault = read -> null;
        batch.secondsPass(20);
        assertThat(batch.starts).containsExactly("m1", "m2");
    }

    @Test
    void aResultOfAWaitingMinionShowsLostCommitsAlsoWhenTimeHasRunOut() {
        var batch =
                givenBatch("batch: 1, not_after: '2026-01-01T00:00:02Z'").on(3).started();
        batch.cached.put(Story.JID, Map.of(new MinionId("m2"), new JobReturn(true, 0, true, false)));

        batch.now = batch.now.plusSeconds(3);
        batch.tell(new Input.Inherited());
        batch.secondsPass(2);

        assertThat(List.of(batch.outcomeOf("m2"), batch.outcomeOf("m3")))
                .containsExactly("succeeded", "timed_out/restored");
    }

    @ParameterizedTest
    @CsvSource({"m1, running", "m2, stopping/restored"})
    void aReplayStandsInForTheJobCacheUnlessItHoldsAPublishThatTheDatabaseLacks(String sentTo, String outcome) {
        var batch = givenBatch("batch: 1").on(2).started();
        batch.cached.put(Story.JID, Map.of(new MinionId("m2"), new JobReturn(true, 0, true, false)));

        batch.batch.take(new Input.Inherited(), batch.now);
        batch.batch.take(new Input.Echoed(Story.JID, new MinionId(sentTo)), batch.now);
        batch.tell(new Input.Replayed());
        batch.secondsPass(5);

        assertThat(batch.outcome()).isEqualTo(outcome);
    }
}
