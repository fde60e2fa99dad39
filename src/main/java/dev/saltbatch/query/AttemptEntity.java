package dev.saltbatch.query;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** One attempt at one step on one minion, with its return. Only the master's owner writes it, in SQL. */
@Entity(name = "Attempt")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@IdClass(AttemptEntity.Key.class)
@Immutable
public class AttemptEntity {
    public record Key(String batch, String minion, int step, int attempt) {}

    @Id
    private String batch;

    @Id
    private String minion;

    @Id
    private int step;

    @Id
    private int attempt;

    private String jid;
    private MinionState state;

    @Embedded
    private @Nullable ReasonColumns why;

    private @Nullable Integer retcode;
    private @Nullable String returned;
    private @Nullable String error;
    private @Nullable Long digest;
    private @Nullable String outline;
    private @Nullable Long outlineDigest;
    private boolean late;
    private Instant startedAt;
    private Instant finishedAt;

    protected AttemptEntity() {}

    AttemptView toView() {
        return new AttemptView(
                new MinionId(minion),
                step,
                attempt,
                new Jid(jid),
                state,
                ReasonColumns.read(why),
                retcode,
                returned,
                late,
                startedAt,
                finishedAt);
    }
}
