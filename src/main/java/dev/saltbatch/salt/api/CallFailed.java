package dev.saltbatch.salt.api;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/** Carries a {@link CallFailure} up to the port. */
final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient CallFailure failure;
    private boolean oneRequest;
    private @Nullable ConnectionFault connectionFault;

    CallFailed(CallFailure.Kind kind, Reason.Code code, String text) {
        super(text, null, false, false);
        this.failure = new CallFailure(kind, code.because(text));
    }

    static CallFailed unreachable(CallFailure.Kind kind, String text) {
        return new CallFailed(kind, Reason.Code.MASTER_UNREACHABLE, text);
    }

    /** Marks a refusal, such as of a body too large, that says nothing about the next call. */
    CallFailed ofOneRequest() {
        oneRequest = true;
        return this;
    }

    CallFailed causedBy(@Nullable ConnectionFault fault) {
        connectionFault = fault;
        return this;
    }

    @Nullable
    ConnectionFault connectionFault() {
        return connectionFault;
    }

    boolean concernsOneRequest() {
        return oneRequest;
    }

    CallFailure failure() {
        return failure;
    }
}
