package dev.saltbatch.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.BatchSpec;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Command;
import dev.saltbatch.batch.Credentials;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.RequestStore;
import dev.saltbatch.scheduler.port.Signals;
import dev.saltbatch.scheduler.port.Submission;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

@Component
class PostgresRequestStore implements RequestStore {
    private final Sql sql;
    private final Vault vault;

    PostgresRequestStore(Sql sql, Vault vault) {
        this.sql = sql;
        this.vault = vault;
    }

    @Override
    public boolean insert(NewBatch batch) {
        BatchSpec spec = batch.spec();
        BatchStatus status = BatchStatus.accepted(spec, batch.submission().ping(), batch.createdAt());
        Submission submission = batch.submission();
        return sql.run(jdbc -> !jdbc.sql("""
                        WITH inserted AS (
                            INSERT INTO batch (jid, master, name, fun, tgt, tgt_type, metadata, request, created_by,
                                               created_at, idempotency_key, state, checkpoint, origin, retry_of,
                                               credentials, steps)
                            VALUES (:jid, :master, :name, :fun, :tgt, :tgt_type, :metadata, :request, :created_by,
                                    :created_at, :key, :state, :checkpoint, :origin, :retry_of, :credentials, :steps)
                            ON CONFLICT DO NOTHING
                            RETURNING master)
                        SELECT pg_notify(:channel, master) FROM inserted
                        """)
                .param("jid", batch.jid().value())
                .param("master", batch.master())
                .param("name", spec.name())
                .param("fun", spec.fun())
                .param("steps", spec.steps().size())
                .param("tgt", StoredJson.write(spec.target().tgt()))
                .param("tgt_type", spec.target().type())
                .param("metadata", StoredJson.write(spec.metadata()))
                .param("request", encrypted(batch.jid(), submission.request()))
                .param("created_by", submission.by())
                .param("created_at", batch.createdAt().atOffset(ZoneOffset.UTC))
                .param("key", submission.idempotencyKey())
                .param("credentials", encrypted(batch.jid(), submission.credentials()), Types.BINARY)
                .param("origin", Text.word(submission.origin()))
                .param("retry_of", Objects.toString(submission.retryOf(), null))
                .param("state", Text.word(status.state()))
                .param("checkpoint", StoredJson.write(status.checkpoint()))
                .param("channel", PostgresSignals.channel(Signals.Topic.AGENDA))
                .query()
                .singleColumn()
                .isEmpty());
    }

    @Override
    public int countUnfinished(String master) {
        return sql.run(jdbc -> jdbc.sql("SELECT count(*) FROM batch WHERE master = ? AND finished_at IS NULL")
                .param(master)
                .query(Integer.class)
                .single());
    }

    @Override
    public Optional<Jid> findByIdempotencyKey(String createdBy, String key) {
        return sql.run(jdbc -> jdbc.sql("SELECT jid FROM batch WHERE created_by = ? AND idempotency_key = ?")
                .params(createdBy, key)
                .query((row, number) -> new Jid(row.getString(1)))
                .optional());
    }

    @Override
    public Map<String, ?> request(Jid batch) {
        byte[] sealed = sql.run(jdbc -> jdbc.sql("SELECT request FROM batch WHERE jid = ?")
                .param(batch.value())
                .query((row, number) -> row.getBytes(1))
                .single());
        return StoredJson.readObject(new String(vault.open(batch, sealed), UTF_8));
    }

    @Override
    public long enqueue(Jid batch, Command command) {
        return sql.run(jdbc -> jdbc.sql("""
                        WITH inserted AS (
                            INSERT INTO command (batch, master, command)
                            SELECT jid, master, ? FROM batch WHERE jid = ?
                            RETURNING id, master)
                        SELECT id, pg_notify(?, master) FROM inserted
                        """)
                .params(StoredJson.write(command), batch.value(), PostgresSignals.channel(Signals.Topic.AGENDA))
                .query((row, number) -> row.getLong("id"))
                .single());
    }

    @Override
    public boolean isPending(long command) {
        return sql.run(jdbc -> jdbc.sql("SELECT EXISTS (SELECT FROM command WHERE id = ?)")
                .param(command)
                .query(Boolean.class)
                .single());
    }

    private byte @Nullable [] encrypted(Jid batch, @Nullable Object secret) {
        return secret == null
                ? null
                : vault.seal(batch, StoredJson.write(secret).getBytes(UTF_8));
    }

    @Nullable
    Credentials credentials(Jid batch) {
        return sql.run(jdbc -> jdbc.sql("SELECT credentials FROM batch WHERE jid = ? AND credentials IS NOT NULL")
                        .param(batch.value())
                        .query((row, number) -> row.getBytes(1))
                        .optional())
                .map(bytes -> StoredJson.read(new String(vault.open(batch, bytes), UTF_8), Credentials.class))
                .orElse(null);
    }

    @Override
    public void replaceCredentials(Jid unfinishedBatch, Credentials credentials) {
        sql.run(jdbc -> jdbc.sql("UPDATE batch SET credentials = ? WHERE jid = ? AND finished_at IS NULL")
                .param(encrypted(unfinishedBatch, credentials))
                .param(unfinishedBatch.value())
                .update());
    }

    @Override
    public void delete(Jid finishedBatch) {
        sql.run(jdbc -> jdbc.sql("DELETE FROM batch WHERE jid = ? AND finished_at IS NOT NULL")
                .param(finishedBatch.value())
                .update());
    }
}
