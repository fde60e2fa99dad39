package dev.saltbatch.submission;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.query.BatchEntity;
import dev.saltbatch.query.BatchRepository;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.steering.CommandEntity;
import dev.saltbatch.steering.CommandRepository;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Outages;
import dev.saltbatch.store.sql.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Component;

@Component
class JpaRequestStore implements RequestStore {
    private static final String UNIQUE_VIOLATION = "23505";

    private final BatchRepository batches;
    private final CommandRepository commands;
    private final StoredBatches stored;
    private final Sql sql;

    JpaRequestStore(BatchRepository batches, CommandRepository commands, StoredBatches stored, Sql sql) {
        this.batches = batches;
        this.commands = commands;
        this.stored = stored;
        this.sql = sql;
    }

    @Override
    public boolean insert(NewBatch batch) {
        var row = new BatchEntity(batch, secret -> stored.encrypt(batch.jid(), secret));
        try {
            sql.saveAndWakeOwners(List.of(batch.master()), () -> batches.saveAndFlush(row));
            return true;
        } catch (DataIntegrityViolationException e) {
            if (e.getMostSpecificCause() instanceof SQLException cause
                    && UNIQUE_VIOLATION.equals(cause.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public int countUnfinished(String master) {
        return Outages.detect(() -> batches.countUnfinished(master));
    }

    @Override
    public Optional<Jid> findByIdempotencyKey(String submitter, String createdBy, String key) {
        return Outages.detect(() -> batches.findByIdempotencyKey(submitter, createdBy, key))
                .map(Jid::new);
    }

    @Override
    public List<Jid> unfinishedRetriesOf(Jid batch) {
        return Outages.detect(() -> batches.findUnfinishedRetries(batch.value())).stream()
                .map(Jid::new)
                .toList();
    }

    @Override
    public boolean wasSentAs(Jid batch, Map<String, ?> request) {
        return stored.request(batch).equals(StoredJson.readObject(StoredJson.write(request)));
    }

    @Override
    public Map<String, ?> request(Jid batch) {
        return stored.request(batch);
    }

    @Override
    public StoredBatch load(Jid batch, MasterProfile master) {
        return stored.load(batch, master);
    }

    @Override
    public long enqueue(Jid batch, String master, Command command) {
        return sql.saveAndWakeOwners(List.of(master), () -> commands.save(new CommandEntity(batch, master, command)))
                .id();
    }

    @Override
    public boolean isPending(long command) {
        return Outages.detect(() -> commands.existsById(command));
    }

    @Override
    public void replaceCredentials(Jid unfinishedBatch, Credentials credentials) {
        sql.inTransaction(jdbc ->
                batches.replaceCredentials(unfinishedBatch.value(), stored.encrypt(unfinishedBatch, credentials)));
    }

    @Override
    public void delete(Jid finishedBatch) {
        sql.inTransaction(jdbc -> batches.deleteFinished(finishedBatch.value()));
    }

    @Override
    public List<Jid> rollbacksToConsider(List<String> masters) {
        return Outages.detect(() -> batches.findRollbackDue(masters)).stream()
                .map(Jid::new)
                .toList();
    }

    @Override
    public void rollbackConsidered(Jid batch, @Nullable String warning) {
        sql.inTransaction(jdbc -> warning == null
                ? batches.clearRollbackDue(batch.value())
                : batches.clearRollbackDueAndWarn(batch.value(), warning));
    }
}
