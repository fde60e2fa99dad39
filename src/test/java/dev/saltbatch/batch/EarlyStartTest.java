package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.Command;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work begins on the minions that have answered, while the ping waits for the others. */
class EarlyStartTest {
    private static Story withSilent(String minion, String fields) {
        var batch = givenBatch(fields)
                .on("web1", "web3", "web4")
                .withDeadKeys(minion)
                .started();
        batch.secondsPass(1);
        return batch;
    }

    private static void answersLate(Story batch, String minion) {
        batch.comesBack(minion);
        batch.arrives(batch.published.get(0).jid(), minion, new JobReturn(true, 0, true, false));
    }

    @Test
    void aDeadKeyHoldsUpNobodyAndTheStartEventWaitsUntilItIsKnownToBeDown() {
        var batch = withSilent("web9", "batch: 2");
        assertThat(batch.running()).containsExactly("web1", "web3");

        batch.succeedsOn("web1", "web3", "web4");
        assertThat(batch.outcome()).isEqualTo("running/pinging");
        assertThat(batch.rows.announcements).isEmpty();

        batch.secondsPass(9);
        assertThat(batch.outcome()).isEqualTo("partial/minions_down");
        assertThat(batch.event(Announcement.Kind.START))
                .containsEntry("available_minions", List.of("web1", "web3", "web4"))
                .containsEntry("down_minions", List.of("web9"));
        assertThat(batch.rows.status.checkpoint().answered()).isEqualTo(3);
    }

    @Test
    void aSlotIsKeptForASilentMinionWhoseTurnHasCome() {
        var batch = withSilent("web2", "batch: 1");
        batch.succeedsOn("web1");
        assertThat(batch.running()).isEmpty();
        assertThat(batch.outcome()).isEqualTo("running/pinging");
        assertThat(batch.rows.status.checkpoint().expectedEnd()).isNull();

        answersLate(batch, "web2");
        batch.succeedsOn("web2", "web3", "web4");

        assertThat(batch.starts).containsExactly("web1", "web2", "web3", "web4");
        assertThat(batch.outcome()).isEqualTo("succeeded");
        assertThat(batch.rows.status.checkpoint().answered()).isEqualTo(4);
    }

    @Test
    void theOtherSlotsSlideMeanwhileAndTheKeptOneIsFreeOnceThePingIsOver() {
        var batch = withSilent("web0", "batch: 2");
        batch.succeedsOn("web1");
        assertThat(batch.running()).containsExactly("web3");

        batch.secondsPass(9);

        assertThat(batch.running()).containsExactly("web3", "web4");
    }

    @Test
    void aMinionThatAnotherBatchHasFreedTakesNoKeptSlot() {
        var batch = givenBatch("batch: 2")
                .on("web1", "web3")
                .withDeadKeys("web2")
                .with(story -> story.heldByOthers.add("web1"))
                .started();
        batch.secondsPass(1);

        batch.otherBatchFrees("web1");
        assertThat(batch.running()).containsExactly("web3");

        batch.secondsPass(9);
        assertThat(batch.running()).containsExactly("web1", "web3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "batch: '50%'",
                "batch: [1, 2]",
                "batch: 2, max_failures: '50%'",
                "batch: 2, max_down: 1",
                "batch: 2, subset: 2",
                "batch: 2, waves: true",
                "batch: 2, approval: true",
                "batch: 2, group_by: 'rack', group_limit: 1",
                "batch: 2, max_failures: 1, strict_failures: true",
                "batch: 2, order: 'given', tgt: ['web1', 'web3', 'web4', 'web9']",
                "batch: 2, steps: [{fun: 'a.b', run_on: 'web9'}]"
            })
    void whatDependsOnTheWholeListWaitsForIt(String fields) {
        var batch = withSilent("web9", fields);
        batch.secondsPass(8.9);

        assertThat(batch.outcome()).isEqualTo("pinging");
        assertThat(batch.starts).isEmpty();
    }

    @Test
    void afterAnEarlyFailureADeadKeyIsStillFoundDown() {
        var batch = withSilent("web9", "batch: 1, failhard: true");
        batch.failsOn("web1");
        batch.secondsPass(9);

        assertThat(batch.outcome()).isEqualTo("failed/max_failures");
        assertThat(batch.in(MinionState.SKIPPED)).containsExactly("web3", "web4");
        assertThat(batch.event(Announcement.Kind.START)).containsEntry("down_minions", List.of("web9"));
    }

    @Test
    void aCancelDoesNotWaitForThePingAndBlamesNobody() {
        var batch = withSilent("web9", "batch: 1");
        batch.command(new Command(Command.Kind.CANCEL, "portal"));
        batch.succeedsOn("web1");

        assertThat(batch.outcome()).isEqualTo("cancelled/cancelled");
        assertThat(batch.in(MinionState.SKIPPED)).containsExactly("web3", "web4", "web9");
        assertThat(Announcement.Kind.values())
                .allSatisfy(kind -> assertThat(batch.event(kind))
                        .containsEntry("available_minions", List.of("web1", "web3", "web4"))
                        .containsEntry("down_minions", List.of()));
    }

    @Test
    void aRollbackDoesNotWaitForThePing() {
        var batch = withSilent("web9", "batch: 1, failhard: true, on_failure: 'rollback', rollback: [{fun: 'a.undo'}]");

        batch.failsOn("web1");

        assertThat(batch.outcome()).isEqualTo("failed/max_failures");
    }

    @Test
    void theNextOwnerBeginsOnThoseWhoHaveAnsweredTheLast() {
        var batch = givenBatch("batch: 1").on("web1").withDeadKeys("web9").started();
        batch.serviceRestarts();

        batch.secondsPass(1);

        assertThat(batch.starts).containsExactly("web1");
    }

    @Test
    void theNextOwnerPingsTheTargetAgainAndKeepsTheSlot() {
        var batch = withSilent("web2", "batch: 1");
        batch.succeedsOn("web1");
        batch.serviceRestarts();
        batch.secondsPass(5);
        assertThat(batch.running()).isEmpty();

        batch.comesBack("web2");
        batch.serviceRestarts();
        batch.secondsPass(1);

        assertThat(batch.running()).containsExactly("web2");
        assertThat(batch.event(Announcement.Kind.START)).containsEntry("down_minions", List.of());
    }
}
