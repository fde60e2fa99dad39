package dev.saltbatch.scheduler;

/** A well-formed request that cannot be granted. The message is for the caller. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why not. */
    public enum Kind {
        NOT_FOUND,
        WRONG_STATE,
        KEY_REUSED,
        MASTER_FAILED
    }

    private final Kind kind;

    public Refusal(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
