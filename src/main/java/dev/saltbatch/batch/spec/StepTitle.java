package dev.saltbatch.batch.spec;

import org.jspecify.annotations.Nullable;

/**
 * What anybody may see of a step.
 *
 * @param fun its functions, with commas
 */
public record StepTitle(@Nullable String name, String fun) {
    @Override
    public String toString() {
        return name == null ? fun : name + " (" + fun + ")";
    }
}
