package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbingTest {
    @Test
    void aLongJobKeepsItsSlotAndIsProbedLessAndLess() {
        var batch = givenBatch("batch: 3").on(4).started();
        batch.secondsPass(4.9);
        assertThat(batch.sent(Publish.Purpose.PROBE)).isEmpty();

        batch.secondsPass(600);

        assertThat(batch.running()).containsExactly("m1", "m2", "m3");
        assertThat(batch.sent(Publish.Purpose.PROBE))
                .hasSize(12) // at 5, 15, 35 and 75 s, then every minute
                .allMatch(probe ->
                        probe.target().names().size() == 3 && probe.options().isEmpty())
                .extracting(Publish::jid)
                .doesNotHaveDuplicates();
    }

    @Test
    void aMinionThatAnswersNoProbeTimesOutAfterLostAfterAndALookInTheCache() {
        var batch = givenBatch("batch: 1").on(2).started();
        batch.dies("m1");
        batch.secondsPass(5 + 59.9);
        assertThat(batch.running()).containsExactly("m1");

        batch.secondsPass(0.1);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/lost");
        assertThat(batch.cacheReads).hasSize(1);
        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void oneMissedProbeCostsNothingEvenWithALongGatherTimeout() {
        var batch = givenBatch("batch: 1, gather_job_timeout: 120").on(2).started();
        batch.silent.add("m1");
        batch.secondsPass(6);
        batch.silent.clear();
        batch.secondsPass(600);

        assertThat(batch.running()).containsExactly("m1");
    }

    @Test
    void aJobIsGoneOnlyAfterTwoAnswers() {
        var batch = givenBatch("batch: 1").on(1).started();
        batch.secondsPass(6);
        batch.working.clear();
        batch.secondsPass(10);
        assertThat(batch.running()).containsExactly("m1");

        batch.secondsPass(10);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/job_gone");
    }

    @Test
    void aReturnThatTheStreamLostIsFoundInTheCache() {
        var batch = givenBatch("batch: 1").on(1).started();
        batch.finishesUnheard("m1", "done", 0);

        batch.secondsPass(15);

        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void aJobPastItsTimeoutKeepsItsSlotUntilItIsSeenGone() {
        var batch = givenBatch("batch: 1, job_timeout: 30").on(2).started();
        batch.secondsPass(30);
        assertThat(batch.working).isEmpty();
        assertThat(batch.outcomeOf("m1")).isEqualTo("running/job_timeout");

        batch.secondsPass(1);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/job_timeout");
        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void aJobThatWillNotStopIsKilledAndGivenUpAfterLostAfter() {
        var batch = givenBatch("batch: 1, job_timeout: 30")
                .on(2)
                .with(story -> story.ignoresSignals = true)
                .started();
        batch.secondsPass(89);
        assertThat(batch.running()).containsExactly("m1");
        assertThat(batch.published)
                .extracting(publish -> publish.call().toString())
                .containsSubsequence("saltutil.term_job", "saltutil.kill_job");

        batch.secondsPass(1);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/job_timeout");
    }

    @Test
    void aLateReturnCorrectsTheMinionAndNotTheVerdict() {
        var batch = givenBatch("batch: 1").on(1).started();
        batch.silent.add("m1");
        batch.secondsPass(65);
        assertThat(batch.outcome()).isEqualTo("failed/minions_failed");

        batch.succeedsOn("m1");

        assertThat(batch.outcome()).isEqualTo("failed/minions_failed");
        assertThat(batch.rows.status.counts().succeeded()).isOne();
        assertThat(batch.minion("m1").late()).isTrue();
        assertThat(batch.rows.attempts.values())
                .singleElement()
                .matches(attempt -> attempt.late() && attempt.returned() != null);
    }

    @Test
    void duplicatesAndReturnsFromStrangersChangeNothing() {
        var batch = givenBatch("batch: 1").on(3).started();
        batch.succeedsOn("m1");
        var failure = new JobReturn("no", 1, false, false);

        Stream.of("m1", "m3", "stranger").forEach(minion -> batch.arrives(Story.JID, minion, failure));

        assertThat(batch.rows.status.counts()).isEqualTo(new Counts(0, 1, 1, 1, 0, 0, 0, 0));
    }

    @Test
    void aTrimmedReturnIsFetchedWholeOrElseKeptWithItsReason() {
        var batch = givenBatch("batch: 2").on(2).started();
        var trimmed = new JobReturn("VALUE_TRIMMED", 0, true, true);
        batch.arrives(batch.finishesUnheard("m1", "whole", 0), "m1", trimmed);
        batch.arrives(Story.JID, "m2", trimmed);
        batch.secondsPass(1);

        assertThat(batch.rows.attempts.values())
                .extracting(attempt -> attempt.returned().value())
                .containsExactly("whole", "VALUE_TRIMMED");
        assertThat(batch.outcomeOf("m2")).isEqualTo("succeeded/return_trimmed");
    }
}
