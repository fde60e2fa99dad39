package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.ChangeRequest;
import dev.saltbatch.rollout.rules.FirstBatch;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ControlsTest {
    private static final Command PAUSE = new Command(Command.Kind.PAUSE, "portal");
    private static final Command RESUME = new Command(Command.Kind.RESUME, "portal");

    private static Command change(String fields) {
        return new Command(
                Command.Kind.CHANGE,
                "portal",
                ChangeRequest.read(Json.fields(fields)).tuning());
    }

    @Test
    void eachStageRunsToItsEndAndTheLastSlides() {
        var batch = givenBatch("batch: [1, '20%', 3]").on(10).started();
        assertThat(batch.running()).containsExactly("m1");
        batch.succeedsOn("m1", "m2");
        assertThat(batch.outcome()).isEqualTo("running/stage");

        batch.succeedsOn("m3", "m4");

        assertThat(batch.running()).containsExactly("m5", "m6", "m7");
    }

    @Test
    void aFailedCanaryStopsAStagedBatch() {
        var batch = givenBatch("batch: [1, '50%']").on(4).started();

        batch.failsOn("m1");

        assertThat(batch.outcome()).isEqualTo("failed/max_failures");
        assertThat(batch.in(MinionState.SKIPPED)).hasSize(3);
    }

    @Test
    void aCanaryThatWasNeverSentItsJobIsReplaced() {
        var batch = givenBatch("batch: [1, 3], restarts: true")
                .on(4)
                .with(Story::streamLags)
                .started();
        batch.dies("m1");
        batch.streamCatchesUp();

        batch.secondsPass(60);

        assertThat(batch.outcomeOf("m1")).isEqualTo("down/lost");
        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void stagesWaitForApproval() {
        var batch = givenBatch("batch: [1, 2], approve_stages: true").on(3).started();
        batch.succeedsOn("m1");
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("paused/awaiting_approval");

        batch.command(RESUME);

        assertThat(batch.running()).containsExactly("m2", "m3");
    }

    @Test
    void wavesRefillOnlyAnEmptyWindowAndAllAtOnce() {
        var batch = givenBatch("batch: 2, waves: true, batch_wait: 3").on(4).started();
        batch.succeedsOn("m1");
        batch.secondsPass(5);
        assertThat(batch.outcome()).isEqualTo("running/wave");

        batch.succeedsOn("m2");
        batch.secondsPass(3);

        assertThat(batch.slices()).containsExactly("[m1, m2]", "[m3, m4]");
    }

    @Test
    void aTrippedBudgetLetsRunningMinionsFinish() {
        var batch = givenBatch("batch: 2, max_failures: '20%'").on(5).started();
        batch.failsOn("m1", "m2");
        assertThat(batch.outcome()).isEqualTo("stopping/max_failures");

        batch.succeedsOn("m3");

        assertThat(batch.rows.status.counts()).isEqualTo(new Counts(0, 0, 0, 1, 2, 0, 0, 2));
    }

    @Test
    void resumingForgivesTheFailuresSoFar() {
        var batch = givenBatch("batch: 1, failhard: true, on_failure: 'pause'")
                .on(4)
                .started();
        batch.failsOn("m1");
        assertThat(batch.outcome()).isEqualTo("paused/max_failures");

        batch.command(RESUME);
        batch.succeedsOn("m2");
        batch.failsOn("m3");

        assertThat(batch.outcome()).isEqualTo("paused/max_failures");
    }

    @Test
    void strictFailuresHoldsSlotsBack() {
        var batch = givenBatch("batch: 10, max_failures: 2, strict_failures: true")
                .on(20)
                .started();
        batch.failsOn("m1");
        batch.succeedsOn("m2");

        assertThat(batch.running()).containsExactly("m3", "m4");
        assertThat(batch.outcome()).isEqualTo("running/strict_failures");
    }

    @Test
    void aLateReturnDoesNotUndoATrippedBudget() {
        var batch = givenBatch("batch: 2, failhard: true").on(3).started();
        batch.silent.add("m1");
        batch.secondsPass(66);

        batch.succeedsOn("m1", "m2");

        assertThat(batch.outcome()).isEqualTo("failed/max_failures");
        assertThat(batch.in(MinionState.SKIPPED)).containsExactly("m3");
    }

    @Test
    void aSubsetIsTakenInOrderAndIsTheBaseOfPercentages() {
        var batch = givenBatch("tgt: ['m5', 'm4', 'm3', 'm2', 'm1'], order: 'given', subset: '80%', batch: '50%'")
                .on(5)
                .started();
        batch.succeedsOn("m5", "m4", "m3", "m2");

        assertThat(batch.slices()).containsExactly("[m5, m4]", "[m3]", "[m2]");
        assertThat(batch.outcomeOf("m1")).isEqualTo("skipped/subset");
        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void aShuffleOutlivesARestart() {
        var steady = givenBatch("batch: 1, order: 'shuffle'").on(9).started();
        var restarted = givenBatch("batch: 1, order: 'shuffle'").on(9).started();
        for (int minions = 0; minions < 9; minions++) {
            restarted.serviceRestarts();
            Stream.of(steady, restarted)
                    .forEach(batch -> batch.succeedsOn(batch.running().get(0)));
        }

        assertThat(restarted.starts).isEqualTo(steady.starts).isNotEqualTo(List.copyOf(steady.keys));
    }

    @Test
    void aMaintenanceWindowOpensAndCloses() {
        var batch = givenBatch("batch: 1, not_before: '2026-01-01T02:00:00+01:00', not_after: '2026-01-01T01:00:30Z'")
                .on(3)
                .started();
        batch.secondsPass(3599);
        assertThat(batch.outcome()).isEqualTo("scheduled/not_before");
        assertThat(batch.published).isEmpty();

        batch.secondsPass(31);
        batch.succeedsOn("m1");

        assertThat(batch.outcome()).isEqualTo("failed/not_after");
        assertThat(batch.starts).containsExactly("m1");
    }

    @Test
    void aBlockedGroupHoldsUpNoOtherAndMinionsWithoutTheGrainFormOne() {
        var batch = givenBatch("batch: 5, group_by: 'rack', group_limit: 1")
                .on(6)
                .with(story -> story.grains.putAll(Map.of("m1", "a", "m2", "a", "m3", 7, "m4", 7)))
                .started();
        assertThat(batch.running()).containsExactly("m1", "m3", "m5");
        assertThat(batch.outcome()).isEqualTo("running/group_limit");

        batch.serviceRestarts();
        batch.succeedsOn("m3");

        assertThat(batch.running()).containsExactly("m1", "m4", "m5");
    }

    @Test
    void groupsTakeTurns() {
        var batch = givenBatch("batch: 5, group_by: 'rack', groups_in_turn: true")
                .on(4)
                .with(story -> story.grains.putAll(Map.of("m1", "b", "m2", "a", "m3", "b", "m4", "a")))
                .started();
        batch.succeedsOn("m1");
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("running/group_turn");

        batch.succeedsOn("m3");

        assertThat(batch.starts).containsExactly("m1", "m3", "m2", "m4");
    }

    @Test
    void aSmallerWindowStopsNothingAndOutlivesARestart() {
        var batch = givenBatch("batch: 3").on(6).started();
        batch.command(change("batch: 1"));
        batch.serviceRestarts();
        batch.succeedsOn("m1", "m2");
        assertThat(batch.running()).containsExactly("m3");

        batch.command(change("batch: '50%'"));

        assertThat(batch.running()).containsExactly("m3", "m4", "m5");
    }

    @Test
    void aPausedBatchStartsNobody() {
        var batch = givenBatch("batch: 1").on(2).started();
        batch.command(PAUSE);
        batch.succeedsOn("m1");
        batch.secondsPass(600);
        assertThat(batch.outcome()).isEqualTo("paused/paused");

        batch.command(RESUME);

        assertThat(batch.running()).containsExactly("m2");
    }

    @Test
    void aRetryNeverReachesBeyondAGrainTargetOrASubset() {
        String fields = "tgt: 'os:SLES', tgt_type: 'grain', fun: 'cmd.run', batch: 1, failhard: true";
        var whole = givenBatch(fields).on(2).withDeadKeys("uncached").started();
        var part = givenBatch(fields + ", subset: 2")
                .on(3)
                .withDeadKeys("uncached")
                .started();
        for (Story batch : List.of(whole, part)) {
            batch.secondsPass(10);
            batch.failsOn("m1");
        }

        assertThat(retryOf(whole, fields + ", batch: 5"))
                .isEqualTo(Json.fields(fields + ", batch: 5,  limit_to: ['m1', 'm2', 'uncached']"));
        assertThat(retryOf(part, fields + ", batch: 5, subset: 2"))
                .isEqualTo(Json.fields(fields + ", batch: 5,  limit_to: ['m1', 'm2']"));
        assertThat(givenBatch(fields + ", batch: 5, limit_to: ['m2']").on(3).started().rows.minions)
                .containsOnlyKeys(new MinionId("m2"));
    }

    private static Map<?, ?> retryOf(Story batch, String original) {
        return new FirstBatch(batch.rows, Json.fields(original)).retry(batch.now);
    }

    @Test
    void aResumeForgivesOnlyTheFailuresThatItsPauseShowed() {
        var batch = givenBatch("batch: 2, max_failures: 0, on_failure: 'pause'")
                .on(4)
                .started();
        batch.failsOn("m1");
        String seen = batch.rows.status.pauseId();
        batch.failsOn("m2");

        batch.command(new Command(Command.Kind.RESUME, "ada", null, null, seen));
        assertThat(batch.outcome()).isEqualTo("paused/max_failures");

        batch.command(new Command(Command.Kind.RESUME, "ada", null, null, batch.rows.status.pauseId()));
        assertThat(batch.running()).containsExactly("m3", "m4");
    }

    @Test
    void aMinionThatCountsAsDownDoesNotRunThoughItAnswers() {
        var batch = givenBatch("batch: '100%', late_minions: 'join', count_as_down: ['m2']")
                .on(3)
                .started();

        assertThat(batch.running()).containsExactly("m1", "m3");
        assertThat(batch.outcomeOf("m2")).isEqualTo("down/no_answer");
    }

    @Test
    void anOutageOfTheMasterIsInTheHistoryAndAHiccupIsNot() {
        var batch = givenBatch("batch: 1").on(2).started();
        for (int seconds : List.of(3, 40)) {
            batch.streamCloses();
            batch.secondsPass(seconds);
            batch.streamOpens();
        }

        assertThat(batch.rows.history.values())
                .filteredOn(line -> line.kind() == HistoryEntry.Kind.OUTAGE)
                .extracting(HistoryEntry::text)
                .containsExactly("The master is out of reach. Closed.", "The master is back after 40 s.");
    }
}
