package dev.saltbatch.template;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Persistable;

/** One version of a template. Two editors would add the same number, which the key refuses. */
@Entity(name = "Template")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class TemplateEntity implements Persistable<TemplateEntity.Key> {
    @Embeddable
    record Key(String name, long version) {}

    @EmbeddedId
    private Key id;

    private boolean latest;
    private byte[] definition;
    private byte @Nullable [] text;
    private String launcherRoles;
    private String updatedBy;
    private Instant updatedAt;

    protected TemplateEntity() {}

    TemplateEntity(Edit edit, long version, Instant now, SealedJson json) {
        id = new Key(edit.name(), version);
        latest = true;
        definition = json.seal(edit.name(), edit.definition());
        text = json.sealText(edit.name(), edit.text());
        launcherRoles = StoredJson.write(requireNonNullElse(edit.definition().get("launcher_roles"), List.of()));
        updatedBy = edit.by().name();
        updatedAt = now;
    }

    Stored toView(SealedJson json) {
        return new Stored(
                id.name(),
                json.open(id.name(), definition),
                id.version(),
                updatedBy,
                updatedAt,
                null,
                json.openText(id.name(), text));
    }

    @Override
    public Key getId() {
        return id;
    }

    @Override
    public boolean isNew() {
        return true;
    }
}
