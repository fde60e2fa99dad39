package dev.saltbatch.service.view;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.state.BatchStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch without its arguments.
 *
 * @param tgtJson none for a long target, which is read only where it is shown
 * @param warning trouble that did not change the outcome
 */
public record BatchView(
        Jid jid,
        Origin origin,
        @Nullable Jid retryOf,
        String master,
        @Nullable String name,
        String fun,
        List<StepTitle> steps,
        boolean dryRun,
        @Nullable String comment,
        @Nullable Jid rollbackOf,
        boolean hasRollback,
        @Nullable String calendar,
        @Nullable String tgtJson,
        String tgtType,
        String metadataJson,
        String createdBy,
        Instant createdAt,
        BatchStatus status,
        @Nullable String warning) {

    public BatchView withTarget(String json) {
        return new BatchView(
                jid,
                origin,
                retryOf,
                master,
                name,
                fun,
                steps,
                dryRun,
                comment,
                rollbackOf,
                hasRollback,
                calendar,
                json,
                tgtType,
                metadataJson,
                createdBy,
                createdAt,
                status,
                warning);
    }

    /** The title of a job, counted from 1 as minions and attempts have it. */
    public StepTitle step(int number) {
        return steps.get(number - 1);
    }

    /** A waiting minion's row holds no reason, as that would change for all of them at once. */
    public @Nullable Reason reasonOf(MinionView minion) {
        if (minion.reason() != null
                || (minion.state() != MinionState.PINGING && minion.state() != MinionState.QUEUED)) {
            return minion.reason();
        }
        if (status.reason() != null) {
            return status.reason();
        }
        if (minion.state() == MinionState.PINGING) {
            return Reason.PINGING;
        }
        return status.startedAt() == null
                ? Reason.Code.PINGING.because("Waiting for other minions to answer the presence ping.")
                : Reason.WINDOW_FULL;
    }
}
