package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Checkpoint;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the rules of a rollout know of one of its batches without decrypting anything.
 *
 * @param rollbackDue whether it has {@code on_failure: rollback}, and its end has not been decided on
 */
public record RolloutBatch(
        Jid jid,
        BatchKind kind,
        BatchStatus status,
        List<StepTitle> steps,
        @Nullable String calendar,
        boolean rollbackDue,
        Instant createdAt) {

    boolean hasEnded() {
        return status.state().isFinished();
    }

    boolean undoes() {
        return kind == BatchKind.ROLLBACK;
    }

    /** Why it started no further minion, if it was stopped. A catch-up that runs into {@code not_after} has only come too late. */
    @Nullable
    Reason stop() {
        Reason stop = status.checkpoint().controls().stop();
        return stop != null && stop.code() == Reason.Code.NOT_AFTER && kind == BatchKind.CATCH_UP ? null : stop;
    }

    /** What holds it, or still did at its end. An approval does not count, since the next batch asks for that by itself, nor does its rollout's own hold. */
    @Nullable
    Reason pause() {
        return holds().filter(hold -> hold.code() != Reason.Code.AWAITING_APPROVAL && hold.code() != Reason.Code.HELD)
                .findFirst()
                .orElse(null);
    }

    private Stream<Reason> holds() {
        Checkpoint.Steered steered = status.checkpoint().controls();
        return Stream.concat(Stream.ofNullable(steered.pause()), steered.furtherHolds().stream());
    }

    boolean isHeldBy(Reason.Code code) {
        return holds().anyMatch(hold -> hold.code() == code);
    }

    /** For one that needs approval. It asks as soon as it knows any minion. */
    boolean hasBeenApproved() {
        return hasRunAnybody()
                || hasBegunWatch()
                || status.counts().running() > 0
                || (status.checkpoint().approval() != null
                        && status.counts().targeted() > 0
                        && stop() == null
                        && !isHeldBy(Reason.Code.AWAITING_APPROVAL));
    }

    /** Whether a {@code limit_to} that it shares with other batches has left it no minion. */
    boolean isPassedOver() {
        return status.state() == BatchState.SUCCEEDED && status.counts().targeted() == 0;
    }

    boolean hasRunAnybody() {
        Counts counts = status.counts();
        return counts.succeeded() + counts.failed() + counts.timedOut() > 0;
    }

    /** Whether it has come as far as the watch after its last minion, which only a batch with gates or a wait has. */
    boolean hasBegunWatch() {
        Checkpoint.Gates gates = status.checkpoint().gates();
        return gates != null && gates.afterLast();
    }

    /** Whether it has changed minions, or begun to watch them, and was stopped before that watch had passed. */
    boolean leavesWatchOwed() {
        return stop() != null && status.checkpoint().gates() != null && (hasRunAnybody() || hasBegunWatch());
    }

    boolean wasStoppedBy(Reason.Code code) {
        Reason stop = stop();
        return stop != null && stop.code() == code;
    }

    /** Whose changes were still to be approved. What follows by itself was approved with this batch, but those were not. */
    List<String> changedBy() {
        Checkpoint.Approval approval = status.checkpoint().approval();
        return approval == null ? List.of() : approval.changedBy();
    }

    /** As in "its catch-up 20270109220000000000". */
    String title() {
        return (kind == BatchKind.FIRST ? "batch" : Text.word(kind).replace('_', '-')) + " " + jid;
    }
}
