package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is recorded of each attempt, and what follows one that ends badly. */
class AttemptsTest {
    private static final JobReturn DONE = new JobReturn("done", 0, true, false);
    private static final JobReturn BROKEN = new JobReturn("broken", 1, false, false);
    private static final String CLEANS_UP =
            "batch: 1, tgt: ['m1', 'm2'], fun: 'pkg.upgrade', always: [{run_on: 'lb', fun: 'lb.ready'}]";

    /** Each as {@code job.attempt state}. */
    private static List<String> attemptsOf(Story batch, String minion) {
        return batch.rows.attempts.values().stream()
                .filter(attempt -> attempt.minion().value().equals(minion))
                .map(attempt -> attempt.step() + "." + attempt.attempt() + " " + Text.word(attempt.state())
                        + (attempt.late() ? " late" : ""))
                .toList();
    }

    private static Jid fallsSilent(Story batch, String minion) {
        Jid job = batch.working.get(minion);
        batch.dies(minion);
        batch.secondsPass(100);
        return job;
    }

    @Test
    void aFailedAttemptIsRecordedAndTheNextWaitsForRetryDelay() {
        var batch = givenBatch("batch: 1, retries: 1, retry_delay: 30").on(1).started();
        batch.failsOn("m1");
        assertThat(batch.minion("m1").reason().text()).startsWith("Attempt 1 of 2 failed");

        batch.secondsPass(29);
        assertThat(batch.starts).hasSize(1);
        batch.secondsPass(1);
        batch.succeedsOn("m1");

        assertThat(attemptsOf(batch, "m1")).containsExactly("1.1 failed", "1.2 succeeded");
    }

    @Test
    void aLateFailureTurnsATimeOutIntoAFailure() {
        var batch = givenBatch("batch: 1").on(2).started();
        Jid job = fallsSilent(batch, "m1");
        assertThat(attemptsOf(batch, "m1")).containsExactly("1.1 timed_out");

        batch.arrives(job, "m1", BROKEN);

        assertThat(batch.outcomeOf("m1")).isEqualTo("failed/job_failed");
        assertThat(attemptsOf(batch, "m1")).containsExactly("1.1 failed late");
    }

    @Test
    void aLateReturnIsFoundInTheJobCacheAfterAGap() {
        var batch = givenBatch("batch: 1").on(2).started();
        Jid job = fallsSilent(batch, "m1");
        batch.cached.put(job, Map.of(new MinionId("m1"), DONE));

        batch.streamCloses();
        batch.streamOpens();
        batch.secondsPass(5);

        assertThat(batch.outcomeOf("m1")).isEqualTo("succeeded");
    }

    @Test
    void aLateReturnDoesNotShowThatAMinionHasRestarted() {
        var batch = givenBatch("batch: 1, restarts: true, restart_timeout: 20")
                .on(2)
                .started();
        Jid job = fallsSilent(batch, "m1");

        batch.arrives(job, "m1", DONE);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/restart_timeout");
        assertThat(attemptsOf(batch, "m1")).containsExactly("1.1 timed_out late");
    }

    @ParameterizedTest
    @CsvSource({"0, succeeded", "1, failed"})
    void aTimeOutStandsOnceTheCleanupHasGoneByIt(int retcode, String late) {
        var batch = givenBatch(CLEANS_UP).on("m1", "m2", "lb").started();
        Jid job = fallsSilent(batch, "m1");
        batch.succeedsOn("lb");

        batch.arrives(job, "m1", retcode == 0 ? DONE : BROKEN);

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/lost");
        assertThat(batch.minion("m1").reason().text()).endsWith("The job has returned since, and " + late + ".");
        assertThat(attemptsOf(batch, "m1")).anyMatch(attempt -> attempt.endsWith(late + " late"));
    }

    @Test
    void aJobThatOurOwnSignalMadeFailHasTimedOutAndIsNotTriedAgain() {
        var batch = givenBatch("batch: 1, job_timeout: 20, retries: 2")
                .on(1)
                .with(story -> story.ignoresSignals = true)
                .started();
        batch.secondsPass(25);

        batch.failsOn("m1");

        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/job_timeout");
        assertThat(attemptsOf(batch, "m1")).containsExactly("1.1 timed_out");
    }

    @Test
    void alwaysRunsAlthoughTheRescueFailed() {
        var batch = givenBatch("batch: 1, rescue: [{fun: 'pkg.revert'}], always: [{fun: 'service.start'}]")
                .on(1)
                .started();
        batch.failsOn("m1", "m1");
        batch.succeedsOn("m1");

        assertThat(attemptsOf(batch, "m1")).containsExactly("1.1 failed", "2.1 failed", "3.1 succeeded");
        assertThat(batch.outcomeOf("m1")).isEqualTo("failed/cleanup_failed");
        assertThat(batch.minion("m1").work().step())
                .as("the job that its row names")
                .isOne();
        assertThat(batch.rows.history.values())
                .extracting(HistoryEntry::kind)
                .contains(HistoryEntry.Kind.CLEANUP_FAILED);
    }

    @Test
    void aCleanupThatIsLeftOutIsSaidToBe() {
        var batch =
                givenBatch("batch: 1, always: [{fun: 'service.start'}]").on(1).started();
        fallsSilent(batch, "m1");

        assertThat(batch.starts).hasSize(1);
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/lost");
        assertThat(batch.minion("m1").reason().text())
                .contains("The clean-up steps on the minion itself were left out");
    }

    @Test
    void aFailureThatIsStillBeingRescuedOutdatesThePauseThatWasSeen() {
        var batch = givenBatch("batch: 1, rescue: [{fun: 'pkg.revert'}]").on(2).started();
        batch.command(new Command(Command.Kind.PAUSE, "ada"));
        String seen = batch.rows.status.pauseId();

        batch.failsOn("m1");

        assertThat(batch.rows.status.pauseId()).isNotEqualTo(seen);
    }

    @Test
    void aMinionWhoseKeyHasGoneIsDownOrIfHalfDoneTimedOut() {
        var batch = givenBatch("batch: 1, max_failures: 5, steps: [{fun: 'a.one'}, {fun: 'a.two'}]")
                .on(3)
                .started();
        batch.keys.removeAll(List.of("m1", "m2"));
        batch.succeedsOn("m1");

        assertThat(batch.outcomeOf("m1") + " " + batch.outcomeOf("m2"))
                .isEqualTo("timed_out/unknown_minion down/unknown_minion");
        assertThat(batch.running()).containsExactly("m3");
    }

    @ParameterizedTest
    @CsvSource({"silent, timed_out/cleanup_failed", "deleted, failed/cleanup_failed"})
    void noFurtherMinionIsSentToAnExecutorThatIsLost(String how, String outcome) {
        var batch = givenBatch(CLEANS_UP).on("m1", "m2", "lb").started();
        if (how.equals("deleted")) {
            batch.keys.remove("lb");
        }
        batch.succeedsOn("m1");
        fallsSilent(batch, "lb");

        assertThat(batch.outcomeOf("m1")).isEqualTo(outcome);
        assertThat(batch.outcomeOf("m2") + " " + batch.outcome())
                .isEqualTo("skipped/executor_down failed/executor_down");
    }

    @Test
    void aBatchThatIsGivenUpEndsAtOnceAndSaysThatNoCleanupRan() {
        var batch = givenBatch(CLEANS_UP).on("m1", "m2", "lb").started();
        batch.command(new Command(Command.Kind.CANCEL, "ada"));

        batch.tell(new Input.GivenUp());

        assertThat(batch.outcome()).isEqualTo("cancelled/cancelled");
        assertThat(batch.outcomeOf("m1")).isEqualTo("timed_out/cleanup_failed");
        assertThat(batch.starts).containsExactly("m1");
    }
}
