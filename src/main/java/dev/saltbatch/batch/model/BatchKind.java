package dev.saltbatch.batch.model;

/** What a batch is to its rollout. */
public enum BatchKind {
    FIRST,
    RETRY,
    /** For minions that were down, and have come back. */
    CATCH_UP,
    /** A retry of a rollback is one too. */
    ROLLBACK
}
