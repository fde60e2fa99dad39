package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.BatchKind;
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

    /** What still held it at its end, apart from an approval: the next batch asks for that by itself. */
    @Nullable
    Reason pause() {
        Checkpoint.Steered steered = status.checkpoint().controls();
        return Stream.concat(Stream.ofNullable(steered.pause()), steered.furtherHolds().stream())
                .filter(hold -> hold.code() != Reason.Code.AWAITING_APPROVAL)
                .findFirst()
                .orElse(null);
    }

    boolean hasRunAnybody() {
        Counts counts = status.counts();
        return counts.succeeded() + counts.failed() + counts.timedOut() > 0;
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
