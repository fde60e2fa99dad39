package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultStoriesTest {
    private static final Reason AWAY = Reason.Code.MASTER_UNREACHABLE.because("Away.");
    private static final CallFailure UNKNOWN = new CallFailure(CallFailure.Kind.UNKNOWN, AWAY);
    private static final CallFailure NOT_SENT = new CallFailure(CallFailure.Kind.NOT_SENT, AWAY);
    private static final CallFailure REFUSED =
            new CallFailure(CallFailure.Kind.REFUSED, Reason.Code.REFUSED.because("No."));

    /** m1 has run, and the publish for m2 has just met the fault. */
    private static Story secondSlice(BiFunction<Story, Publish, PublishResult> fault) {
        var batch = givenBatch("batch: 1").on(3).started();
        batch.publishFault = publish -> fault.apply(batch, publish);
        batch.succeedsOn("m1");
        batch.publishFault = publish -> null;
        return batch;
    }

    @Test
    void anErrorThatWasDeliveredAllTheSameIsSettledByItsEcho() {
        var batch = secondSlice((story, publish) -> {
            story.deliver(publish);
            return UNKNOWN;
        });
        batch.succeedsOn("m2");
        batch.secondsPass(1);

        assertThat(batch.slices()).containsExactly("[m1]", "[m2]", "[m3]");
    }

    @Test
    void aPublishThatLeftNoTraceIsSentAgainOnlyAfterTheGrace() {
        var batch = secondSlice((story, publish) -> UNKNOWN);
        batch.secondsPass(119);
        assertThat(batch.outcome()).isEqualTo("running/settling_publish");
        assertThat(batch.running()).containsExactly("m2");

        batch.secondsPass(15); // the grace ends, and the minion shows that it has neither the job nor restarted
        assertThat(batch.starts).containsExactly("m1", "m2");
        assertThat(batch.sent(Publish.Purpose.JOB))
                .allMatch(slice -> slice.jid().equals(Story.JID));
    }

    @Test
    void aCrashBetweenCommitAndCallIsSettledTheSameWay() {
        var batch = secondSlice((story, publish) -> UNKNOWN);
        batch.serviceRestarts();
        batch.secondsPass(100);
        batch.deliver(batch.sent(Publish.Purpose.JOB).get(1)); // it was on its way after all
        batch.secondsPass(600);

        assertThat(batch.slices()).containsExactly("[m1]", "[m2]");
        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void aSliceThatACrashLostIsSentAgain() {
        var batch = secondSlice((story, publish) -> UNKNOWN);
        batch.serviceRestarts();
        batch.secondsPass(135);

        assertThat(batch.starts).containsExactly("m1", "m2");
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, true"})
    void aSliceIsNotSentAgainAfterARestartOrOnTheWordOfACacheThatKeepsTheFirstPublish(
            boolean restarts, boolean keepsFirst) {
        var batch = secondSlice((story, publish) -> UNKNOWN);
        batch.cacheKeepsFirstPublish = keepsFirst;
        if (restarts) {
            batch.comesBack("m2");
        }
        batch.secondsPass(200);

        assertThat(batch.starts).containsExactly("m1", "m3");
        assertThat(batch.minion("m2").reason().text()).startsWith("The minion may never have got the job");
    }

    @Test
    void aRestartedMinionIsNotClearedByASecondCheck() {
        var batch = secondSlice((story, publish) -> UNKNOWN);
        batch.comesBack("m2");
        batch.secondsPass(120);
        batch.serviceRestarts();
        batch.secondsPass(300);

        assertThat(batch.starts).containsExactly("m1", "m3");
    }

    @Test
    void aReturnLostInAnOutageIsSaidToBeLostOrIsFetchedFromItsMinion() {
        var batch = givenBatch("batch: 2").on(2).started();
        batch.working.clear();
        batch.kept.put("m2", new JobReturn("error", 1, false, false));
        batch.serviceRestarts();
        batch.secondsPass(20);

        assertThat(batch.minion("m1").reason().text()).startsWith("The job very likely ran, and its result is lost");
        assertThat(batch.outcomeOf("m2")).isEqualTo("failed/job_failed");
    }

    @Test
    void withoutEvidenceTheJobIsNotSentAgain() {
        var batch = secondSlice((story, publish) -> UNKNOWN);
        batch.cacheFault = read -> new CacheResult.NoRecord();
        batch.secondsPass(200);

        assertThat(batch.outcomeOf("m2")).isEqualTo("timed_out/delivery_unknown");
        assertThat(batch.slices()).containsExactly("[m1]", "[m2]", "[m3]");
    }

    @Test
    void anAcceptedPublishThatReachedNobodyIsNotSentAgain() {
        var batch = secondSlice(
                (story, publish) -> new PublishResult.Accepted(publish.target().names(), true));
        batch.secondsPass(15);

        assertThat(batch.outcomeOf("m2")).isEqualTo("timed_out/delivery_unknown");
        assertThat(batch.minion("m2").reason().text()).startsWith("The minion may never have got the job");
        assertThat(batch.starts).containsExactly("m1", "m3");
    }

    @Test
    void aRefusedConnectionNeedsNoWaitButTheMinionIsPingedFirst() {
        var batch = secondSlice((story, publish) -> NOT_SENT);
        batch.silent.add("m2");
        batch.secondsPass(17);
        assertThat(batch.outcomeOf("m2")).isEqualTo("running/checking");

        batch.silent.clear();
        batch.secondsPass(10);

        assertThat(batch.starts).containsExactly("m1", "m2");
    }

    @Test
    void aSignInHintsAtARestartSoTheNextMinionIsPingedFirst() {
        var batch = givenBatch("batch: 1").on(2).started();
        batch.silent.add("m2");

        batch.tell(new Input.Reconnected(new MinionId("m1")));
        batch.succeedsOn("m1");

        assertThat(batch.outcomeOf("m2")).isEqualTo("running/checking");
    }

    @Test
    void anHourWithoutTheMasterBlamesNobodyAndFewCallsAreMade() {
        var batch = givenBatch("batch: 2").on(3).started();
        batch.publishFault = publish -> NOT_SENT;
        batch.secondsPass(3600);
        assertThat(batch.outcome()).isEqualTo("running/master_unreachable");
        assertThat(batch.published.size()).isBetween(360, 730);

        batch.publishFault = publish -> null;
        batch.finishesUnheard("m1", true, 0);
        batch.secondsPass(11);

        assertThat(batch.running()).containsExactly("m2", "m3");
    }

    @Test
    void afterAnOutageThePingWaitsForMinionsToFindTheirWayBack() {
        var batch = givenBatch("batch: 2")
                .withDeadKeys("m1")
                .with(story -> story.publishFault = publish -> NOT_SENT)
                .started();
        batch.secondsPass(30);
        batch.publishFault = publish -> null;
        batch.secondsPass(27);

        batch.comesBack("m1");
        batch.secondsPass(10);

        assertThat(batch.running()).containsExactly("m1");
    }

    @Test
    void noDeadlinePassesWhileTheStreamLags() {
        var batch = givenBatch("batch: 2, job_timeout: 30")
                .on(2)
                .with(Story::streamLags)
                .started();
        batch.secondsPass(300);
        assertThat(batch.outcome()).isEqualTo("pinging");

        batch.streamCatchesUp();
        batch.streamLags();
        batch.succeedsOn("m1", "m2");
        batch.secondsPass(300);
        batch.streamCatchesUp();

        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void aJobThatIsAlwaysLostIsGivenUp() {
        var batch = givenBatch("batch: 1")
                .on(2)
                .with(story ->
                        story.publishFault = publish -> publish.purpose() == Publish.Purpose.JOB ? UNKNOWN : null)
                .started();
        batch.secondsPass(3600);

        assertThat(batch.outcome()).isEqualTo("failed/refused");
        assertThat(batch.slices()).hasSize(5);
    }

    @Test
    void aRefusedSliceEndsTheBatchAfterOneTry() {
        var batch = secondSlice((story, publish) -> REFUSED);
        batch.secondsPass(600);

        assertThat(batch.outcome()).isEqualTo("failed/refused");
        assertThat(batch.in(MinionState.SKIPPED)).containsExactly("m2", "m3");
        assertThat(batch.slices()).hasSize(2);
    }

    @Test
    void aJobThatMayNotBeStoppedKeepsItsSlot() {
        var batch = givenBatch("batch: 1, job_timeout: 5").on(2).started();
        batch.publishFault = publish -> publish.call().toString().equals("saltutil.term_job") ? REFUSED : null;
        batch.secondsPass(600);

        assertThat(batch.outcomeOf("m1")).isEqualTo("running/refused");
        assertThat(batch.published)
                .filteredOn(publish -> publish.call().toString().endsWith("term_job"))
                .hasSize(1);
    }
}
