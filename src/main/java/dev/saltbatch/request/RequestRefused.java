package dev.saltbatch.request;

import org.springframework.http.HttpStatus;

/** A request that cannot be granted. The message is for the caller. */
public final class RequestRefused extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why not. */
    public enum Kind {
        FORBIDDEN,
        NOT_FOUND,
        WRONG_STATE,
        NEWER_PAUSE,
        TOO_MANY,
        KEY_REUSED,
        TOO_LARGE,
        STALLED,
        BUSY,
        MASTER_FAILED;

        public HttpStatus status() {
            return switch (this) {
                case FORBIDDEN -> HttpStatus.FORBIDDEN;
                case TOO_MANY -> HttpStatus.TOO_MANY_REQUESTS;
                case TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
                case STALLED -> HttpStatus.REQUEST_TIMEOUT;
                case BUSY -> HttpStatus.SERVICE_UNAVAILABLE;
                case NOT_FOUND -> HttpStatus.NOT_FOUND;
                case WRONG_STATE, NEWER_PAUSE -> HttpStatus.CONFLICT;
                case KEY_REUSED -> HttpStatus.UNPROCESSABLE_CONTENT;
                case MASTER_FAILED -> HttpStatus.BAD_GATEWAY;
            };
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
}
