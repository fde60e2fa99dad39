package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.request.ChangeRequest;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ApprovalTest {
    private static final Command APPROVE = new Command(Command.Kind.APPROVE, "bob");

    @Test
    void aLaterBatchIsApprovedAtOnceAndRunsOnlyOnTheMinionsThatWereShown() {
        var batch = givenBatch("batch: 9, approval: true, not_before: '2026-01-01T10:00:00Z'")
                .on(2)
                .started();
        batch.command(new Command(Command.Kind.RESUME, "ada"));
        assertThat(batch.outcome()).isEqualTo("paused/awaiting_approval");
        assertThat(batch.in(MinionState.QUEUED)).containsExactly("m1", "m2");

        batch.on("newcomer").serviceRestarts();
        batch.command(APPROVE);
        assertThat(batch.outcome()).isEqualTo("scheduled/not_before");
        batch.dies("m2");
        batch.secondsPass(36_100);

        assertThat(batch.starts).containsExactly("m1");
        assertThat(batch.outcomeOf("m2")).isEqualTo("down/no_answer");
    }

    @Test
    void aChangeAndEachStageNeedItAnew() {
        var batch = givenBatch("batch: [1, 1], approval: true, approve_stages: true")
                .on(4)
                .started();
        batch.command(APPROVE);
        batch.succeedsOn("m1");
        assertThat(batch.outcome()).isEqualTo("paused/awaiting_approval");
        String shown = batch.rows.status.pauseId();

        batch.command(new Command(
                Command.Kind.CHANGE,
                "ada",
                ChangeRequest.read(Map.of("batch", 9)).tuning()));
        batch.command(new Command(Command.Kind.APPROVE, "bob", null, null, shown));
        assertThat(batch.running()).isEmpty();

        batch.command(APPROVE);
        assertThat(batch.running()).hasSize(3);
    }

    @Test
    void aBatchThatCannotBeginInTimeRunsNobody() {
        var batch = givenBatch("batch: 1, start_by: '2026-01-01T00:00:05Z'")
                .on(1)
                .withDeadKeys("gone")
                .started();
        batch.secondsPass(6);

        assertThat(batch.outcome()).isEqualTo("failed/not_after");
        assertThat(batch.starts).isEmpty();
    }

    @Test
    void aFreezeDoesNotPutItOffBeyondItsTimeButOneThatHasBegunGoesOn() {
        var frozen = givenBatch("batch: 1, start_by: '2026-01-01T00:00:05Z'")
                .on(2)
                .with(story -> story.restrictions = new Restrictions("Frozen.", Map.of()))
                .started();
        frozen.secondsPass(6);
        assertThat(frozen.outcome()).isEqualTo("failed/not_after");
        assertThat(frozen.starts).isEmpty();

        var begun =
                givenBatch("batch: 1, start_by: '2026-01-01T00:00:05Z'").on(2).started();
        begun.secondsPass(6);
        begun.succeedsOn("m1");
        begun.serviceRestarts();
        assertThat(begun.running()).containsExactly("m2");
    }

    @Test
    void theSubsetThatWasShownIsNotDrawnAgain() {
        var batch = givenBatch("batch: 9, subset: '50%', approval: true")
                .withDeadKeys("a")
                .on(4)
                .started();
        batch.secondsPass(60);
        assertThat(batch.in(MinionState.QUEUED)).containsExactly("m1", "m2");

        batch.dies("m1");
        batch.comesBack("a");
        batch.command(APPROVE);
        batch.secondsPass(60);

        assertThat(batch.starts).containsExactly("m2");
    }
}
