package dev.saltbatch.calendar;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity(name = "FreezeHistory")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class FreezeLineEntity {
    @Embeddable
    record Key(String master, int number) {}

    @EmbeddedId
    private Key id;

    private boolean frozen;
    private String actor;
    private @Nullable String comment;
    private Instant at;

    protected FreezeLineEntity() {}
}
