package dev.saltbatch.definition;

import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stored calendar, template or schedule, with its definition as it was sent.
 *
 * @param secrets those of a schedule's parameters that were stored as secrets; null if that was not recorded
 * @param text the YAML that was last typed for it. It may hold secrets, and be older than the definition.
 */
public record Stored(
        String name,
        Map<String, ?> definition,
        long version,
        String updatedBy,
        Instant updatedAt,
        @Nullable Set<String> secrets,
        @Nullable String text) {
    /** The {@link #revision} of one that is not stored. */
    public static final String ABSENT = "none";

    public Stored showing(Map<String, ?> fields, @Nullable String shownText) {
        return new Stored(name, fields, version, updatedBy, updatedAt, secrets, shownText);
    }

    /** Unlike the version, it also tells this one from another that had its name before. */
    public String revision() {
        return version + "-" + updatedAt.toEpochMilli();
    }

    @Override
    public String toString() {
        return name;
    }
}
