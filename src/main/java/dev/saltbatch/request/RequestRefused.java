package dev.saltbatch.request;

import dev.saltbatch.batch.state.StoreUnavailable;
import org.springframework.http.HttpStatus;

/** A request that cannot be granted. The message is for the caller. */
public final class RequestRefused extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why not. */
    public enum Kind {
        FORBIDDEN(HttpStatus.FORBIDDEN),
        NOT_FOUND(HttpStatus.NOT_FOUND),
        WRONG_STATE(HttpStatus.CONFLICT),
        NEWER_PAUSE(HttpStatus.CONFLICT),
        NEWER_EDIT(HttpStatus.CONFLICT),
        TOO_MANY(HttpStatus.TOO_MANY_REQUESTS),
        KEY_REUSED(HttpStatus.UNPROCESSABLE_CONTENT),
        TOO_LARGE(HttpStatus.CONTENT_TOO_LARGE),
        STALLED(HttpStatus.REQUEST_TIMEOUT),
        BUSY(HttpStatus.SERVICE_UNAVAILABLE),
        MASTER_FAILED(HttpStatus.BAD_GATEWAY);

        private final HttpStatus status;

        Kind(HttpStatus status) {
            this.status = status;
        }
    }

    private final Kind kind;

    public RequestRefused(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public static RequestRefused wrongState(String message) {
        return new RequestRefused(Kind.WRONG_STATE, message);
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the caller is told the error's message, and can then mend the request or try again. */
    public static boolean isForCaller(Throwable error) {
        return error instanceof BadRequest || error instanceof RequestRefused || error instanceof StoreUnavailable;
    }

    /** The status of an error that {@link #isForCaller}. */
    public static HttpStatus statusOf(Throwable error) {
        return error instanceof RequestRefused refusal
                ? refusal.kind.status
                : error instanceof BadRequest ? HttpStatus.BAD_REQUEST : HttpStatus.SERVICE_UNAVAILABLE;
    }
}
