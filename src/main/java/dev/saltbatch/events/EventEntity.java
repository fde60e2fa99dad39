package dev.saltbatch.events;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.Immutable;

/** A live event. Only the master's owner writes it, in SQL. */
@Entity(name = "Event")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@Immutable
class EventEntity {
    @Id
    private long id;

    private String batch;
    private String master;
    private String data;

    protected EventEntity() {}
}
