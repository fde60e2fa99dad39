package dev.saltbatch.schedule;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.definition.DefinitionStore;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Entity(name = "Schedule")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class ScheduleEntity {
    @Id
    private String name;

    @Version
    private @Nullable Long version;

    private String template;
    private byte[] definition;
    private @Nullable Instant dueAt;
    private @Nullable Instant lostUntil;
    private String editor;
    private String updatedBy;
    private Instant updatedAt;

    protected ScheduleEntity() {}

    /** Its next firing is counted from now. */
    ScheduleEntity(
            String name,
            @Nullable Long version,
            Map<String, ?> definition,
            DefinitionStore.Editor by,
            SealedJson json) {
        Schedule schedule = Schedule.read(definition);
        this.name = name;
        this.version = version;
        this.template = schedule.template();
        this.definition = json.seal(name, definition);
        this.editor = by.id();
        this.updatedBy = by.name();
        this.updatedAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
        this.dueAt = schedule.enabled() ? schedule.after(updatedAt) : null;
    }

    Stored toView(SealedJson json) {
        return new Stored(name, json.open(name, definition), requireNonNull(version), updatedBy, updatedAt);
    }
}
