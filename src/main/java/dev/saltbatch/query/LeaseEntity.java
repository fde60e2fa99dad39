package dev.saltbatch.query;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A master's lease, as far as callers see it. Taking and renewing it are locks, and so are in SQL. */
@Entity(name = "Lease")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@Immutable
class LeaseEntity {
    @Id
    private String master;

    private @Nullable String owner;
    private Instant expiresAt;
    private @Nullable String problem;
    private @Nullable String stream;

    protected LeaseEntity() {}
}
