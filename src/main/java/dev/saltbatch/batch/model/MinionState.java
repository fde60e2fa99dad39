package dev.saltbatch.batch.model;

/** Where a targeted minion stands. Exactly the {@code RUNNING} ones hold a slot. */
public enum MinionState {
    PINGING,
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    TIMED_OUT,
    DOWN,
    SKIPPED
}
