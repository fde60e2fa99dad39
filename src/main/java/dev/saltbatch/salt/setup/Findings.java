package dev.saltbatch.salt.setup;

import dev.saltbatch.setup.Finding;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes what a checkup finds. */
interface Findings extends Consumer<Finding> {
    default void ok(String check, String text) {
        accept(Finding.ok(check, text));
    }

    default void warning(String check, String text) {
        accept(Finding.warning(check, text));
    }

    default void fault(String check, @Nullable String text) {
        accept(Finding.fault(check, text));
    }
}
