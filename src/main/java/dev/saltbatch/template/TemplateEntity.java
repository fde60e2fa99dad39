package dev.saltbatch.template;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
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
    private String launcherRoles;
    private String updatedBy;
    private Instant updatedAt;

    protected TemplateEntity() {}

    TemplateEntity(Key id, Map<String, ?> definition, String by, SealedJson json) {
        this.id = id;
        this.latest = true;
        this.definition = json.seal(id.name(), definition);
        this.launcherRoles = StoredJson.write(requireNonNullElse(definition.get("launcher_roles"), List.of()));
        this.updatedBy = by;
        this.updatedAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
    }

    Stored toView(SealedJson json) {
        return new Stored(id.name(), json.open(id.name(), definition), id.version(), updatedBy, updatedAt);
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
