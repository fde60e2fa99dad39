package dev.saltbatch.setup;

import org.jspecify.annotations.Nullable;

/**
 * One line of {@code saltbatch doctor}.
 *
 * @param text unless all is well: the cause, and the setting that mends it
 */
public record Finding(Level level, String check, String text) {

    /** A warning costs speed or a feature; a fault costs batches or their results. */
    public enum Level {
        OK,
        WARNING,
        FAULT
    }

    public static Finding ok(String check, String text) {
        return new Finding(Level.OK, check, text);
    }

    public static Finding warning(String check, String text) {
        return new Finding(Level.WARNING, check, text);
    }

    public static Finding fault(String check, @Nullable String text) {
        return new Finding(Level.FAULT, check, String.valueOf(text));
    }
}
