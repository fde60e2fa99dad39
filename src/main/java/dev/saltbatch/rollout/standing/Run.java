package dev.saltbatch.rollout.standing;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.OwedCleanup;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A minion's part in one batch.
 *
 * @param job the job that it is at or ended with, counted from 1; none before it first takes a slot
 * @param cleanup none unless it has failed or timed out, and has come to a clean-up
 */
public record Run(
        MinionId minion,
        Jid batch,
        Outcome outcome,
        @Nullable Reason reason,
        @Nullable Integer job,
        @Nullable String group,
        @Nullable Duration expected,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable OwedCleanup cleanup) {
    /** For a run of which only the outcome and the times matter. */
    public Run(
            MinionId minion,
            Jid batch,
            Outcome outcome,
            @Nullable Reason reason,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt) {
        this(minion, batch, outcome, reason, null, null, null, startedAt, finishedAt, null);
    }

    public MinionState state() {
        return outcome.state();
    }

    public boolean hasReason(Reason.Code code) {
        return reason != null && reason.code() == code;
    }

    /** For a retry of a rollback, the rollback's steps are the work. */
    public Run asWork() {
        var work = new Outcome(BatchKind.RETRY, state(), outcome.untouched(), false);
        return new Run(minion, batch, work, reason, job, group, expected, startedAt, finishedAt, cleanup);
    }
}
