package dev.saltbatch.calendar;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.definition.Stored;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Entity(name = "Calendar")
class CalendarEntity {
    @Id
    private String name;

    private String definition;

    @Version
    private @Nullable Long version;

    private String updatedBy;
    private Instant updatedAt;

    protected CalendarEntity() {}

    CalendarEntity(String name, @Nullable Long version, Map<String, ?> definition, String by) {
        this.name = name;
        this.version = version;
        this.definition = StoredJson.write(definition);
        this.updatedBy = by;
        this.updatedAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
    }

    Stored toView() {
        return new Stored(name, StoredJson.readObject(definition), requireNonNull(version), updatedBy, updatedAt);
    }
}
