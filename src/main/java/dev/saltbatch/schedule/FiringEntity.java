package dev.saltbatch.schedule;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity(name = "Firing")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@IdClass(FiringEntity.Key.class)
class FiringEntity {
    record Key(String schedule, Instant dueAt) {}

    @Id
    private String schedule;

    @Id
    private Instant dueAt;

    private String outcome;
    private @Nullable String batch;
    private String text;

    protected FiringEntity() {}
}
