package dev.saltbatch.salt.api;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/** Carries a {@link CallFailure} up to the port. */
public final class CallFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient CallFailure failure;
    private boolean oneRequest;
    private @Nullable ConnectionFault connectionFault;

    CallFailed(CallFailure.Kind kind, Reason.Code code, String text) {
        super(text, null, false, false);
        this.failure = new CallFailure(kind, code.because(text));
    }

    public static CallFailed unreachable(CallFailure.Kind kind, String text) {
        return new CallFailed(kind, Reason.Code.MASTER_UNREACHABLE, text);
    }

    public static CallFailed refused(String text) {
        return new CallFailed(CallFailure.Kind.REFUSED, Reason.Code.REFUSED, text);
    }

    public static CallFailed notSent(String text) {
        return unreachable(CallFailure.Kind.NOT_SENT, text);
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

    public @Nullable ConnectionFault connectionFault() {
        return connectionFault;
    }

    public boolean concernsOneRequest() {
        return oneRequest;
    }

    public CallFailure failure() {
        return failure;
    }
}
