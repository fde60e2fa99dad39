package dev.saltbatch.rollout.standing;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/**
 * All of a minion's row in one batch that its standing depends on.
 *
 * @param untouched whether it has ended without anything having changed on it
 * @param outsideSubset whether a {@code subset} has left it out
 */
public record Outcome(BatchKind kind, MinionState state, boolean untouched, boolean outsideSubset) {
    public static Outcome of(BatchKind kind, MinionState state, boolean untouched, @Nullable Reason reason) {
        return new Outcome(kind, state, untouched, reason != null && reason.code() == Reason.Code.SUBSET);
    }

    /** A minion that was not sent the job is as it was before. */
    public boolean hasBegun() {
        return switch (state) {
            case RUNNING, SUCCEEDED, FAILED, TIMED_OUT -> true;
            case PINGING, QUEUED, DOWN, SKIPPED -> false;
        };
    }

    public boolean undoes() {
        return kind == BatchKind.ROLLBACK;
    }
}
