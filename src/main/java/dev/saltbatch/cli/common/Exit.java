package dev.saltbatch.cli.common;

import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;

/** The exit codes. */
public final class Exit {
    public static final int SUCCEEDED = 0;
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;
    static final int PARTIAL = 3;
    static final int CANCELLED = 4;
    public static final int NO_SERVICE = 5;
    static final int ROLLBACK_FAILED = 6;

    /** Ends the command with a message. */
    public static final class Now extends RuntimeException {
        private static final long serialVersionUID = 1;

        public final int code;

        /** The request's field that is at fault, or empty. */
        public final String field;

        public Now(int code, String message) {
            this(code, message, "");
        }

        public Now(int code, String message, String field) {
            super(message, null, false, false);
            this.code = code;
            this.field = field;
        }
    }

    private Exit() {}

    public static Now badInput(String message) {
        return new Now(BAD_INPUT, message);
    }

    /** Empty while the batch or the rollout has not ended. */
    public static OptionalInt of(JsonNode outcome) {
        return switch (outcome.path("state").asString()) {
            case "succeeded" -> OptionalInt.of(SUCCEEDED);
            case "rollback_failed" -> OptionalInt.of(ROLLBACK_FAILED);
            case "failed", "rolled_back" -> OptionalInt.of(FAILED);
            case "partial" -> OptionalInt.of(PARTIAL);
            case "cancelled" -> OptionalInt.of(CANCELLED);
            default -> OptionalInt.empty();
        };
    }
}
