package dev.saltbatch.definition;

import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stored calendar, template or schedule, with its definition as it was sent.
 *
 * @param secrets those of a schedule's parameters that were stored as secrets; null if that was not recorded
 */
public record Stored(
        String name,
        Map<String, ?> definition,
        long version,
        String updatedBy,
        Instant updatedAt,
        @Nullable Set<String> secrets) {
    public Stored showing(Map<String, ?> fields) {
        return new Stored(name, fields, version, updatedBy, updatedAt, secrets);
    }

    @Override
    public String toString() {
        return name;
    }
}
