package dev.saltbatch.store;

import dev.saltbatch.batch.Incarnation;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import dev.saltbatch.batch.Phase;
import dev.saltbatch.batch.Text;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A row of {@code minion}. */
@Entity
@Immutable
@Table(name = "minion")
class MinionEntity {
    @Embeddable
    record Key(String batch, String id) {}

    @EmbeddedId
    Key key;

    String state;

    @Nullable
    String groupName;

    @Embedded
    @Nullable
    ReasonColumns reason;

    @Nullable
    Integer retcode;

    boolean late;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant finishedAt;

    @Embedded
    @Nullable
    WorkColumns work;

    @Embeddable
    record WorkColumns(
            String phase,
            Integer step,
            Integer attempt,
            @Nullable String jid,
            Integer slice,
            Instant since,
            Boolean seenRunning,
            @Nullable String incarnation) {
        MinionRecord.Work toWork() {
            return new MinionRecord.Work(
                    Text.constant(Phase.class, phase),
                    step,
                    attempt,
                    jid == null ? null : new Jid(jid),
                    slice,
                    since,
                    seenRunning,
                    incarnation == null ? null : StoredJson.read(incarnation, Incarnation.class));
        }
    }

    MinionRecord toRecord() {
        return new MinionRecord(
                new MinionId(key.id()),
                Text.constant(MinionState.class, state),
                groupName,
                ReasonColumns.toReason(reason),
                retcode,
                late,
                startedAt,
                finishedAt,
                work == null ? null : work.toWork());
    }
}
