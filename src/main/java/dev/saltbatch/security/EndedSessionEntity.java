package dev.saltbatch.security;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;

/** A dashboard session that was signed out of. */
@Entity(name = "EndedSession")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class EndedSessionEntity {
    @Id
    private String id;

    private Instant expiresAt;

    protected EndedSessionEntity() {}
}
