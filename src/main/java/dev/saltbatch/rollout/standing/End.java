package dev.saltbatch.rollout.standing;

import dev.saltbatch.batch.model.MinionState;

/** The words by which a retry or a rollback chooses its minions. */
public enum End {
    FAILED,
    DOWN,
    SKIPPED,
    TIMED_OUT,
    SUCCEEDED,
    ROLLED_BACK;

    public static End of(MinionStanding minion) {
        return switch (minion.standing()) {
            case PENDING -> minion.latestRun().state() == MinionState.DOWN ? DOWN : SKIPPED;
            case DONE, UNCHANGED -> SUCCEEDED;
            case FAILED, ROLLBACK_FAILED -> FAILED;
            case RUNNING, UNKNOWN -> TIMED_OUT;
            case ROLLED_BACK -> ROLLED_BACK;
        };
    }
}
