package dev.saltbatch.schedule;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.List;
import java.util.Set;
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
    private byte @Nullable [] text;

    /** JSON: the parameters that were stored as secrets. */
    private @Nullable String secrets;

    private @Nullable Instant dueAt;
    private @Nullable Instant lostUntil;
    private String editor;
    private String updatedBy;
    private Instant updatedAt;

    protected ScheduleEntity() {}

    /** Its next firing is counted from the edit. */
    ScheduleEntity(Edit edit, Instant now, SealedJson json) {
        Schedule schedule = Schedule.read(edit.definition());
        name = edit.name();
        version = edit.replaced();
        template = schedule.template();
        definition = json.seal(name, edit.definition());
        text = json.sealText(name, edit.text());
        secrets = StoredJson.write(edit.secrets());
        editor = edit.by().identity().text();
        updatedBy = edit.by().name();
        updatedAt = now;
        dueAt = schedule.enabled() ? schedule.after(updatedAt) : null;
    }

    Stored toView(SealedJson json) {
        return new Stored(
                name,
                json.open(name, definition),
                requireNonNull(version),
                updatedBy,
                updatedAt,
                secrets == null ? null : Set.copyOf(List.of(StoredJson.read(secrets, String[].class))),
                json.openText(name, text));
    }
}
