package dev.saltbatch.pool;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity(name = "Pool")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class PoolEntity {
    @Id
    private String name;

    @Version
    private @Nullable Long version;

    private String master;
    private byte[] definition;
    private byte @Nullable [] text;
    private String updatedBy;
    private Instant updatedAt;

    protected PoolEntity() {}

    PoolEntity(Edit edit, Instant now, SealedJson json) {
        name = edit.name();
        version = edit.replaced();
        master = PoolRequest.read(edit.definition()).masterName();
        definition = json.seal(name, edit.definition());
        text = json.sealText(name, edit.text());
        updatedBy = edit.by().name();
        updatedAt = now;
    }

    Stored toView(SealedJson json) {
        return new Stored(
                name,
                json.open(name, definition),
                requireNonNull(version),
                updatedBy,
                updatedAt,
                null,
                json.openText(name, text));
    }
}
