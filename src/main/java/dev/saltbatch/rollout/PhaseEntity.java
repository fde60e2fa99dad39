package dev.saltbatch.rollout;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** One phase on one master. It is written in SQL, under the rollout's lock. */
@Entity(name = "RolloutPhase")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@IdClass(PhaseEntity.Key.class)
@Immutable
class PhaseEntity {
    record Key(String rollout, int number) {}

    @Id
    private String rollout;

    @Id
    private int number;

    private String master;
    private String fun;
    private @Nullable String calendar;
    private String facts;
    private @Nullable String bounds;
    private String status;
    private @Nullable String preview;

    protected PhaseEntity() {}
}
