package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.state.HistoryEntry;
import java.util.List;
import java.util.Map;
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
        assertThat(batch.rows.history.values())
                .last()
                .extracting(HistoryEntry::text)
                .isEqualTo("m1 returned after it had timed out. Its state is now succeeded.");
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
        assertThat(batch.warnings)
                .extracting(text -> text.replaceFirst(" .*", ""))
                .containsExactly("m3", "stranger");
    }

    @Test
    void aReturnThatTheCacheTrimsIsFetchedFromItsMinionOrElseKeptWithItsReason() {
        var batch = givenBatch("batch: 3").on(3).started();
        var trimmed = new JobReturn("VALUE_TRIMMED", 0, true, true);
        batch.kept.put("m1", new JobReturn("whole", 0, true, false));
        batch.cached.put(
                Story.JID,
                Map.of(new MinionId("m1"), trimmed, new MinionId("m2"), trimmed, new MinionId("m3"), trimmed));
        batch.dies("m3");
        batch.serviceRestarts();
        batch.serviceRestarts();
        batch.secondsPass(21);

        assertThat(batch.rows.attempts.values())
                .extracting(attempt -> attempt.returned().value())
                .containsExactlyInAnyOrder("whole", "VALUE_TRIMMED", "VALUE_TRIMMED");
        assertThat(List.of(batch.outcomeOf("m2"), batch.outcomeOf("m3"))).containsOnly("succeeded/return_trimmed");
        assertThat(batch.starts).hasSize(3);
    }

    @Test
    void aReturnThatTheStreamTrimsCostsNoReadOfTheCache() {
        var batch = givenBatch("batch: 1").on(1).started();
        batch.arrives(Story.JID, "m1", new JobReturn("VALUE_TRIMMED", 0, true, true));

        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded/return_trimmed");
        assertThat(batch.cacheReads).isEmpty();
    }
}
