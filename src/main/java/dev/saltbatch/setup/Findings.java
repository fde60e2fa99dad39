package dev.saltbatch.setup;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes what a checkup finds. */
public interface Findings extends Consumer<Finding> {
    default void ok(String check, String text) {
        accept(new Finding(Finding.Level.OK, check, text));
    }

    default void warning(String check, String text) {
        accept(new Finding(Finding.Level.WARNING, check, text));
    }

    default void fault(String check, @Nullable String text) {
        accept(new Finding(Finding.Level.FAULT, check, String.valueOf(text)));
    }
}
