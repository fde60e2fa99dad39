package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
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

    /** A batch that is stored, and that its master's owner has not looked at yet. The gateway's {@code ping} counts only if it asked what the batch would, when the batch would. */
    public static BatchStatus accepted(BatchSpec spec, @Nullable Jid ping, Instant now) {
        return accepted(spec, ping, false, now);
    }

    /** It is {@code approved} if it is the rollback that an approved request has asked for. */
    public static BatchStatus accepted(BatchSpec spec, @Nullable Jid ping, boolean approved, Instant now) {
        Instant notBefore = spec.controls().notBefore();
        BatchState state = notBefore != null && notBefore.isAfter(now) ? BatchState.SCHEDULED : BatchState.PINGING;
        return new BatchStatus(
                state,
                null,
                null,
                Counts.NONE,
                null,
                null,
                Checkpoint.NEW.with(
                        !spec.controls().approval()
                                        && spec.controls().calendar() == null
                                        && spec.executors().isEmpty()
                                        && spec.controls().groups() == null
                                        && spec.controls().notBefore() == null
                                ? ping
                                : null,
                        approved));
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
