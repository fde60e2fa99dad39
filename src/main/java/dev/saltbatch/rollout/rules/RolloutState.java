package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.BatchState;

/** Where a rollout stands. While a batch carries the change forward, that is the batch's state. */
public enum RolloutState {
    SCHEDULED,
    PINGING,
    RUNNING,
    PAUSED,
    STOPPING,
    WAITING_FOR_DOWN,
    ROLLING_BACK,
    SUCCEEDED,
    PARTIAL,
    FAILED,
    CANCELLED,
    ROLLED_BACK,
    ROLLBACK_FAILED;

    public boolean isFinished() {
        return compareTo(SUCCEEDED) >= 0;
    }

    /** Only these are stored while a batch is unfinished, so that a batch's progress writes nothing to its rollout. */
    public boolean followsBatch() {
        return this == RUNNING || this == ROLLING_BACK;
    }

    /** What users see of a rollout that is stored in this state. A batch that has ended leaves it so until the end is decided on. */
    public RolloutState shownWith(BatchState latest) {
        if (!followsBatch() || latest.isFinished()) {
            return this;
        }
        return this == RUNNING || latest == BatchState.PAUSED ? valueOf(latest.name()) : this;
    }
}
