package dev.saltbatch.rollout;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** What callers read of a rollout with phases or masters, beyond its {@link RolloutEntity}. It is written in SQL, under the rollout's lock. */
@Entity(name = "PhasedRollout")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@Immutable
class PhasedEntity {
    @Id
    private String id;

    private byte[] request;
    private @Nullable String launch;
    private int mastersAtOnce;
    private boolean approval;
    private String requester;
    private String round;

    protected PhasedEntity() {}
}
