package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/**
 * The part of a phase that changes. It is stored as JSON.
 *
 * @param tries where its own batches stand, once it has any
 * @param obstacle why the phases after it may not begin, as of the end of its last batch
 * @param forgiven how many of its failures hold no phase back, beyond {@code max_failures}
 * @param passedOver whether {@code limit_to} has left it no minion
 */
public record PhaseStatus(
        Turn turn, @Nullable RolloutStatus tries, @Nullable Reason obstacle, int forgiven, boolean passedOver) {
    public static final PhaseStatus OWED = new PhaseStatus(Turn.OWED, null, null, 0, false);

    static final Reason UNWATCHED =
            Reason.Code.STAGE_WAIT.because("The watch after its last minion has not passed. A retry watches anew.");

    /** Its part in the present round. */
    public enum Turn {
        NONE,
        OWED,
        TAKEN
    }

    public boolean lacksOnlyWatch() {
        return obstacle != null && obstacle.code() == UNWATCHED.code();
    }

    public RolloutStatus.Waiting waiting() {
        return requireNonNullElse(tries, RolloutStatus.BEGUN).waiting();
    }
}
