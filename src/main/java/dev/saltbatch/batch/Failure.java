package dev.saltbatch.batch;

/** A call to the master that did not succeed. */
public record Failure(Kind kind, Reason reason) implements PublishResult, CacheResult {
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
}
