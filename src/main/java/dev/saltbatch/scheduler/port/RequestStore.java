package dev.saltbatch.scheduler.port;

import dev.saltbatch.batch.BatchSpec;
import dev.saltbatch.batch.Command;
import dev.saltbatch.batch.Credentials;
import dev.saltbatch.batch.Jid;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The database, as any replica writes to it for callers. Every method blocks. */
public interface RequestStore {
    /** A batch to store, with the submission that its spec was read from. */
    record NewBatch(Jid jid, String master, Submission submission, BatchSpec spec, Instant createdAt) {}

    /** Returns false, having stored nothing, if the JID or the caller's idempotency key is taken. */
    boolean insert(NewBatch batch);

    int countUnfinished(String master);

    Optional<Jid> findByIdempotencyKey(String createdBy, String key);

    /** The request as it was sent, arguments included. */
    Map<String, ?> request(Jid batch);

    /** Leaves a command for the master's owner, and returns its id. */
    long enqueue(Jid batch, Command command);

    boolean isPending(long command);

    void replaceCredentials(Jid unfinishedBatch, Credentials credentials);

    void delete(Jid finishedBatch);
}
