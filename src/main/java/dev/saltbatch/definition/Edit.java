package dev.saltbatch.definition;

import dev.saltbatch.security.Account;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A definition that is to be stored.
 *
 * @param replaced the version that it is to replace; none for a new one
 */
public record Edit(
        String name,
        Map<String, ?> definition,
        Set<String> secrets,
        @Nullable String text,
        @Nullable Long replaced,
        Account by) {
    @Override
    public String toString() {
        return name;
    }
}
