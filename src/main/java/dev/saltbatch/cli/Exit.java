package dev.saltbatch.cli;

import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;

/** The exit codes. */
final class Exit {
    static final int SUCCEEDED = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int PARTIAL = 3;
    static final int CANCELLED = 4;
    static final int NO_SERVICE = 5;

    /** Ends the command with a message. */
    static final class Now extends RuntimeException {
        private static final long serialVersionUID = 1;

        final int code;

        /** The request's field that is at fault, or empty. */
        final String field;

        Now(int code, String message) {
            this(code, message, "");
        }

        Now(int code, String message, String field) {
            super(message, null, false, false);
            this.code = code;
            this.field = field;
        }
    }

    private Exit() {}

    /** Empty while the batch has not ended. */
    static OptionalInt of(JsonNode batch) {
        return switch (batch.path("state").asString()) {
            case "succeeded" -> OptionalInt.of(SUCCEEDED);
            case "failed" -> OptionalInt.of(FAILED);
            case "partial" -> OptionalInt.of(PARTIAL);
            case "cancelled" -> OptionalInt.of(CANCELLED);
            default -> OptionalInt.empty();
        };
    }
}
