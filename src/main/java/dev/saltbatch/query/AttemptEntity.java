package dev.saltbatch.query;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.store.returns.AttemptId;
import dev.saltbatch.store.returns.ReturnOpener;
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
    private byte @Nullable [] sealedReturn;
    private @Nullable Integer returnBytes;
    private byte @Nullable [] sealedOutline;
    private @Nullable Long digest;
    private @Nullable Long outlineDigest;

    /** This and the next two are in the clear, until {@code OldReturns} has come to the row. */
    private @Nullable String returned;

    private @Nullable String error;
    private @Nullable String outline;
    private boolean late;
    private Instant startedAt;
    private Instant finishedAt;

    protected AttemptEntity() {}

    AttemptView toView(ReturnOpener returns) {
        return new AttemptView(
                new MinionId(minion),
                step,
                attempt,
                new Jid(jid),
                state,
                ReasonColumns.read(why),
                retcode,
                retcode == null ? null : returns.json(new AttemptId(minion, step, attempt), sealedReturn, returned),
                late,
                startedAt,
                finishedAt);
    }
}
