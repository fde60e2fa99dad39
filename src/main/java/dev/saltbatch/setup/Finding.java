package dev.saltbatch.setup;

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
}
