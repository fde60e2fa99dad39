package dev.saltbatch.submission;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.StoredBatch;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The database, as any replica writes to it for callers. Every method blocks. */
public interface RequestStore {
    /** The requester of a rollback that {@code on_failure} has started. No account has this identity. */
    String ITSELF = "saltbatch";

    /** A batch to store, with the submission that its spec was read from, and two identities: whose idempotency keys apply, and who asked for it. */
    record NewBatch(
            Jid jid,
            String master,
            Submission submission,
            String submitter,
            String requester,
            BatchSpec spec,
            Instant createdAt) {}

    /** Returns false, having stored nothing, if the JID or the caller's idempotency key is taken. */
    boolean insert(NewBatch batch);

    int countUnfinished(String master);

    /** A batch from before submitters were stored is found by the name of its creator. */
    Optional<Jid> findByIdempotencyKey(String submitter, String createdBy, String key);

    List<Jid> unfinishedRetriesOf(Jid batch);

    /** Whether the batch's request is this one, as far as JSON can tell them apart. */
    boolean wasSentAs(Jid batch, Map<String, ?> request);

    /** The request as it was sent, arguments included. */
    Map<String, ?> request(Jid batch);

    /** The batch with its resolved request and all its minions. */
    StoredBatch load(Jid batch, MasterProfile master);

    /** Leaves a command for the master's owner, and returns its id. */
    long enqueue(Jid batch, String master, Command command);

    boolean isPending(long command);

    void replaceCredentials(Jid unfinishedBatch, Credentials credentials);

    void delete(Jid finishedBatch);

    /** The batches with {@code on_failure: rollback} that have ended, until {@link #rollbackConsidered} is called for each. */
    List<Jid> rollbacksToConsider(List<String> masters);

    /** The {@code warning} is added to the batch's. */
    void rollbackConsidered(Jid batch, @Nullable String warning);
}
