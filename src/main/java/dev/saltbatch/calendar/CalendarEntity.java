package dev.saltbatch.calendar;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity(name = "Calendar")
class CalendarEntity {
    @Id
    private String name;

    private String definition;
    private @Nullable String text;

    @Version
    private @Nullable Long version;

    private String updatedBy;
    private Instant updatedAt;

    protected CalendarEntity() {}

    CalendarEntity(Edit edit, Instant now) {
        name = edit.name();
        version = edit.replaced();
        definition = StoredJson.write(edit.definition());
        text = edit.text();
        updatedBy = edit.by().name();
        updatedAt = now;
    }

    Stored toView() {
        return new Stored(
                name, StoredJson.readObject(definition), requireNonNull(version), updatedBy, updatedAt, null, text);
    }
}
