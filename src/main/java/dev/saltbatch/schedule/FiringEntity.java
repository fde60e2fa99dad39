package dev.saltbatch.schedule;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Persistable;

@Entity(name = "Firing")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class FiringEntity implements Persistable<FiringEntity.Key> {
    @Embeddable
    record Key(String schedule, Instant dueAt) {}

    @EmbeddedId
    private Key id;

    private String outcome;
    private @Nullable String batch;
    private String text;

    protected FiringEntity() {}

    FiringEntity(String schedule, Firing firing) {
        id = new Key(schedule, firing.dueAt());
        outcome = firing.outcome();
        batch = firing.batch();
        text = firing.text();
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
