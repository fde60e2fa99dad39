package dev.saltbatch.salt;

import dev.saltbatch.batch.Failure;
import dev.saltbatch.batch.Reason;

/** Carries a {@link Failure} up to the port. */
final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Failure failure;
    private boolean oneRequest;

    CallFailed(Failure.Kind kind, Reason.Code code, String text) {
        super(text, null, false, false);
        this.failure = new Failure(kind, code.because(text));
    }

    static CallFailed unreachable(Failure.Kind kind, String text) {
        return new CallFailed(kind, Reason.Code.MASTER_UNREACHABLE, text);
    }

    /** Marks a refusal, such as of a body too large, that says nothing about the next call. */
    CallFailed ofOneRequest() {
        oneRequest = true;
        return this;
    }

    boolean concernsOneRequest() {
        return oneRequest;
    }

    Failure failure() {
        return failure;
    }
}
