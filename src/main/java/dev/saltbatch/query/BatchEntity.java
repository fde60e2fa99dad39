package dev.saltbatch.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.request.FollowUp;
import dev.saltbatch.request.Submission;
import dev.saltbatch.store.format.StoredJson;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.hibernate.annotations.Formula;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Persistable;

/** A batch. Callers insert it and read parts of it. After that its master's owner writes it, in SQL. */
@Entity(name = "Batch")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
public class BatchEntity implements Persistable<String> {
    /** What is fixed at the submission, and is small. */
    @Embeddable
    record Facts(
            @Nullable String rollout,
            BatchKind kind,
            int number,
            Origin origin,
            @Nullable String retryOf,
            String master,
            @Nullable String name,
            @Nullable String series,
            String fun,
            int steps,
            String stepTitles,
            boolean dryRun,
            @Nullable String comment,
            @Nullable String rollbackOf,
            boolean hasRollback,
            @Nullable String calendar,
            @Nullable String launch,
            @Nullable String requester,
            @Nullable String changedBy,
            @Nullable String phase,
            @Nullable Integer phaseNumber,
            String tgtType,
            String metadata,
            String createdBy,
            Instant createdAt) {}

    /** What the owner changes. */
    @Embeddable
    record Progress(
            BatchState state,
            Reason.@Nullable Code reasonCode,
            @Nullable String reason,
            @Nullable String warning,
            @Nullable Integer windowSize,
            int pinging,
            int queued,
            int running,
            int succeeded,
            int failed,
            int timedOut,
            int down,
            int skipped,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            String checkpoint) {
        static Progress accepted(BatchStatus status) {
            return new Progress(
                    status.state(),
                    null,
                    null,
                    null,
                    null,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    null,
                    null,
                    StoredJson.write(status.checkpoint()));
        }

        BatchStatus toStatus() {
            return new BatchStatus(
                    state,
                    reasonCode == null ? null : reasonCode.because(requireNonNull(reason)),
                    windowSize,
                    new Counts(pinging, queued, running, succeeded, failed, timedOut, down, skipped),
                    startedAt,
                    finishedAt,
                    StoredJson.read(checkpoint, Checkpoint.class));
        }
    }

    @Id
    private String jid;

    @Embedded
    private Facts facts;

    @Embedded
    private Progress progress;

    private String tgt;

    /** PostgreSQL knows a value's length without reading it. */
    @Formula("CASE WHEN octet_length(tgt) <= 4096 THEN tgt END")
    private @Nullable String shortTgt;

    private byte[] request;
    private @Nullable String typed;
    private byte @Nullable [] spec;
    private byte @Nullable [] credentials;
    private byte @Nullable [] returnKey;
    private @Nullable String idempotencyKey;
    private String submitter;
    private boolean expired;
    private boolean rollbackDue;

    protected BatchEntity() {}

    /** The {@code submitter} is whose idempotency keys apply, and the {@code requester} who asked for it. {@code encrypt} gives the stored form of a secret. */
    public BatchEntity(
            Jid batch,
            String master,
            Submission submission,
            BatchSpec spec,
            String submitter,
            String requester,
            Instant createdAt,
            Function<Object, byte[]> encrypt,
            byte[] returnKey) {
        jid = batch.value();
        FollowUp place = requireNonNullElse(
                submission.followUp(), new FollowUp(batch, 1, BatchKind.FIRST, null, null, false, List.of(), null));
        facts = new Facts(
                submission.origin() == Origin.PREVIEW ? null : place.rollout().value(),
                place.kind(),
                place.number(),
                submission.origin(),
                Objects.toString(place.retryOf(), null),
                master,
                spec.name(),
                submission.launch() == null ? null : submission.launch().series(),
                spec.fun(),
                spec.steps().size(),
                StoredJson.write(spec.titles()),
                spec.dryRun(),
                submission.comment(),
                Objects.toString(place.rollbackOf(), null),
                spec.rollback() != null,
                spec.controls().calendar(),
                submission.launch() == null ? null : StoredJson.write(submission.launch()),
                spec.controls().approval() ? requester : null,
                place.changedBy().isEmpty() ? null : StoredJson.write(place.changedBy()),
                place.phase() == null ? null : place.phase().name(),
                place.phase() == null ? null : place.phase().number(),
                spec.target().type(),
                StoredJson.write(spec.metadata()),
                submission.by(),
                createdAt);
        boolean approved = spec.controls().approval() && place.approved();
        progress = Progress.accepted(BatchStatus.accepted(spec, submission.ping(), approved, createdAt));
        tgt = StoredJson.write(spec.target().tgt());
        request = encrypt.apply(submission.request().sent().json());
        typed = submission.typed() == null ? null : StoredJson.write(submission.typed());
        this.spec = encrypt.apply(spec);
        credentials = submission.credentials() == null ? null : encrypt.apply(submission.credentials());
        this.returnKey = returnKey;
        this.submitter = submitter;
        rollbackDue = spec.controls().failures().rollsBack();
        idempotencyKey = submission.idempotencyKey();
    }

    @Override
    public String getId() {
        return jid;
    }

    /** Always, so that saving one never merges it into a batch that has the same JID. */
    @Override
    public boolean isNew() {
        return true;
    }
}
