package dev.saltbatch.pool;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Entity(name = "PoolEvent")
@Table(name = "pool_history")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class PoolEventEntity {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long id;

    private String pool;
    private Instant at;
    private String actor;
    private String kind;
    private @Nullable String minion;
    private @Nullable String batch;
    private @Nullable String comment;
    private boolean pending;

    protected PoolEventEntity() {}

    /** What is said of a member waits for the master's owner. */
    PoolEventEntity(String pool, PoolEvent event) {
        this.pool = pool;
        at = event.at();
        actor = event.by();
        kind = event.kind();
        minion = event.minion();
        batch = event.batch();
        comment = event.comment();
        pending = minion != null;
    }

    long id() {
        return requireNonNull(id);
    }
}
