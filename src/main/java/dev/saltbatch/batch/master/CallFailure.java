package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.Reason;

/** A call to the master that did not succeed. */
public record CallFailure(Kind kind, Reason reason) implements PublishResult, CacheResult, HostResult {
    /** A job that was still waiting for its turn when its batch halted. It says nothing about the master. */
    public static final CallFailure WITHDRAWN = new CallFailure(Kind.NOT_SENT, Reason.PUBLISHING);

    /** What is known about the call's fate. */
    public enum Kind {
        /** It never reached the master. */
        NOT_SENT,
        /** It may have taken effect, or may yet. */
        UNKNOWN,
        /** As {@code UNKNOWN}, but the master answers other calls: the call itself may be at fault. */
        ERROR,
        /** The master said no, and will again. */
        REFUSED
    }

    /** Whether the master did not answer the call at all. */
    public boolean isOutage() {
        return kind == Kind.NOT_SENT || kind == Kind.UNKNOWN;
    }
}
