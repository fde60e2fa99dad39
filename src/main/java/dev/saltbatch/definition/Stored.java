package dev.saltbatch.definition;

import java.time.Instant;
import java.util.Map;

/** A stored calendar, template or schedule, with its definition as it was sent. */
public record Stored(String name, Map<String, ?> definition, long version, String updatedBy, Instant updatedAt) {
    public Stored showing(Map<String, ?> fields) {
        return new Stored(name, fields, version, updatedBy, updatedAt);
    }

    @Override
    public String toString() {
        return name;
    }
}
