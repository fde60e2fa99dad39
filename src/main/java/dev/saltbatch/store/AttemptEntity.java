package dev.saltbatch.store;

import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.AttemptView;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A row of {@code attempt}. */
@Entity
@Immutable
@Table(name = "attempt")
class AttemptEntity {
    @Embeddable
    record Key(String batch, String minion, int step, int attempt) {}

    @EmbeddedId
    Key key;

    String jid;
    String state;

    @Embedded
    @Nullable
    ReasonColumns reason;

    @Nullable
    Integer retcode;

    @Nullable
    String returned;

    boolean late;
    Instant startedAt;
    Instant finishedAt;

    AttemptView toView() {
        return new AttemptView(
                new MinionId(key.minion()),
                key.step(),
                key.attempt(),
                new Jid(jid),
                Text.constant(MinionState.class, state),
                ReasonColumns.toReason(reason),
                retcode,
                returned,
                late,
                startedAt,
                finishedAt);
    }
}
