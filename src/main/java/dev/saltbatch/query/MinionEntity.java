package dev.saltbatch.query;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.state.Delivery;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import java.time.Duration;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A minion of a batch. Only the master's owner writes it, in SQL. */
@Entity(name = "Minion")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@IdClass(MinionEntity.Key.class)
@Immutable
class MinionEntity {
    record Key(String batch, String name) {}

    @Id
    private String batch;

    @Id
    @Column(name = "id")
    private String name;

    private MinionState state;

    @Embedded
    private @Nullable ReasonColumns why;

    private @Nullable String groupName;
    private @Nullable Integer retcode;
    private boolean late;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;
    private @Nullable Long expectedMillis;
    private @Nullable SlotUse phase;
    private @Nullable Integer step;
    private @Nullable Integer attempt;
    private @Nullable String jid;
    private @Nullable Integer slice;
    private @Nullable Instant since;
    private @Nullable Boolean seenRunning;
    private @Nullable String incarnation;
    private @Nullable String delivery;
    private @Nullable String course;
    private boolean rescued;
    private boolean untouched;

    /** Whether it is failed, timed out or down. These are few among many, and have a partial index. */
    private boolean troubled;

    protected MinionEntity() {}

    MinionRecord toRecord() {
        var work = phase == null
                ? null
                : new MinionRecord.Work(
                        phase,
                        requireNonNull(step),
                        requireNonNull(attempt),
                        jid == null ? null : new Jid(jid),
                        requireNonNull(slice),
                        requireNonNull(since),
                        requireNonNull(seenRunning),
                        incarnation == null ? null : StoredJson.read(incarnation, ProcessIdentity.class),
                        delivery == null ? null : StoredJson.read(delivery, Delivery.class));
        return new MinionRecord(
                new MinionId(name),
                state,
                groupName,
                ReasonColumns.read(why),
                retcode,
                late,
                startedAt,
                finishedAt,
                work,
                expectedMillis == null ? null : Duration.ofMillis(expectedMillis),
                course == null ? null : StoredJson.read(course, MinionRecord.Course.class),
                untouched);
    }
}
