package dev.saltbatch.batch.model;

/** Where a batch stands. */
public enum BatchState {
    SCHEDULED,
    PINGING,
    RUNNING,
    PAUSED,
    STOPPING,
    SUCCEEDED,
    PARTIAL,
    FAILED,
    CANCELLED;

    public boolean isFinished() {
        return compareTo(SUCCEEDED) >= 0;
    }
}
