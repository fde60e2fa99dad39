package dev.saltbatch.rollout;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** One line of a rollout's history. It is written in SQL, under the rollout's lock. */
@Entity(name = "RolloutHistory")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@IdClass(RolloutHistoryEntity.Key.class)
@Immutable
class RolloutHistoryEntity {
    record Key(String rollout, int number) {}

    @Id
    private String rollout;

    @Id
    private int number;

    private Instant at;
    private @Nullable String actor;
    private String kind;
    private String text;
    private @Nullable String comment;

    protected RolloutHistoryEntity() {}
}
