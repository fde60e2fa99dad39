package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a batch that changes, apart from its minions.
 *
 * @param window the number of slots, once the ping has fixed it
 */
public record BatchStatus(
        BatchState state,
        @Nullable Reason reason,
        @Nullable Integer window,
        Counts counts,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        Checkpoint checkpoint) {

    /**
     * A batch that is stored, and that its master's owner has not looked at yet.
     *
     * @param ping the gateway's, which counts only if it asked what the batch would, when the batch would
     * @param approved whether it is a rollback or a catch-up that an approved request has asked for
     */
    public static BatchStatus accepted(BatchSpec spec, @Nullable Jid ping, boolean approved, Instant now) {
        Controls controls = spec.controls();
        Instant notBefore = controls.notBefore();
        BatchState state = notBefore != null && notBefore.isAfter(now) ? BatchState.SCHEDULED : BatchState.PINGING;
        boolean pingsAtOnce = !controls.approval() && controls.calendar() == null && notBefore == null;
        boolean pingCounts = pingsAtOnce && spec.executors().isEmpty() && controls.groups() == null;
        return new BatchStatus(
                state, null, null, Counts.NONE, null, null, Checkpoint.first(pingCounts ? ping : null, approved));
    }

    public @Nullable String pauseId() {
        return state == BatchState.PAUSED ? checkpoint.controls().pauseId(counts) : null;
    }

    public @Nullable Instant nextOpening() {
        return finishedAt != null || checkpoint.openings() == null
                ? null
                : checkpoint.openings().next();
    }

    public List<GateReading> gates() {
        return checkpoint.gates() == null ? List.of() : checkpoint.gates().readings();
    }

    public boolean awaitsApproval() {
        Reason pause = checkpoint.controls().pause();
        return state == BatchState.PAUSED && pause != null && pause.code() == Reason.Code.AWAITING_APPROVAL;
    }
}
