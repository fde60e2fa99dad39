package dev.saltbatch.store;

import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Checkpoint;
import dev.saltbatch.batch.Counts;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.Origin;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.BatchView;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.Immutable;
import org.hibernate.annotations.SQLRestriction;
import org.jspecify.annotations.Nullable;

/** A row of {@code batch}, without the encrypted request. */
@Entity
@Immutable
@Table(name = "batch")
@SQLRestriction("NOT expired")
class BatchEntity {
    @Id
    String jid;

    String origin;

    @Nullable
    String retryOf;

    String master;

    @Nullable
    String name;

    String fun;
    int steps;
    String tgt;
    String tgtType;
    String metadata;
    String createdBy;
    Instant createdAt;

    @Nullable
    String idempotencyKey;

    String state;

    @Embedded
    @Nullable
    ReasonColumns reason;

    @Nullable
    String warning;

    @Nullable
    Integer windowSize;

    int pinging;
    int queued;
    int running;
    int succeeded;
    int failed;
    int timedOut;
    int down;
    int skipped;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant finishedAt;

    String checkpoint;

    BatchStatus toStatus() {
        return new BatchStatus(
                Text.constant(BatchState.class, state),
                ReasonColumns.toReason(reason),
                windowSize,
                new Counts(pinging, queued, running, succeeded, failed, timedOut, down, skipped),
                startedAt,
                finishedAt,
                StoredJson.read(checkpoint, Checkpoint.class));
    }

    BatchView toView() {
        return new BatchView(
                new Jid(jid),
                Text.constant(Origin.class, origin),
                retryOf == null ? null : new Jid(retryOf),
                master,
                name,
                fun,
                steps,
                tgt,
                tgtType,
                metadata,
                createdBy,
                createdAt,
                toStatus(),
                warning);
    }
}
