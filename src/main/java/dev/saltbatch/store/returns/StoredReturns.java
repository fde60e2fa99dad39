package dev.saltbatch.store.returns;

import dev.saltbatch.salt.format.SecretValues;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.sql.Sql;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/** Keeps each batch's key and samples. Every method blocks. */
@Component
public class StoredReturns {
    private static final int REMEMBERED = 1000;

    private final Sql sql;
    private final BatchCipher cipher;

    /** Neither ever changes for a batch. */
    private final ConcurrentLruCache<String, ReturnKey> keys = new ConcurrentLruCache<>(REMEMBERED, this::loadKey);

    private final ConcurrentLruCache<String, SecretValues> secrets;

    StoredReturns(Sql sql, BatchCipher cipher) {
        Compression.requireLibrary();
        this.sql = sql;
        this.cipher = cipher;
        this.secrets = new ConcurrentLruCache<>(REMEMBERED, new BatchSecrets(sql, cipher)::of);
    }

    /** Empty if a key that the batch needs is missing, or the batch has gone. */
    public Optional<ReturnSealer> sealer(String batch) {
        return unlessUnreadable(() -> new ReturnSealer(this, batch, keys.get(batch), secrets.get(batch)));
    }

    public ReturnOpener opener(String batch) {
        return new ReturnOpener(this, batch);
    }

    Optional<ReturnKey> key(String batch) {
        return unlessUnreadable(() -> keys.get(batch));
    }

    static <T> Optional<T> unlessUnreadable(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (SetupException | IllegalStateException | EmptyResultDataAccessException unreadable) {
            return Optional.empty();
        }
    }

    private ReturnKey loadKey(String batch) {
        return new ReturnKey(cipher.open(batch, column("return_key", batch).orElseGet(() -> addKey(batch))));
    }

    /** The request must open, or a service that was started with a wrong key would lock an older batch's returns up under that. */
    private byte[] addKey(String batch) {
        request(batch);
        sql.update(
                "UPDATE batch SET return_key = ? WHERE jid = ? AND return_key IS NULL",
                ReturnKey.create(cipher, batch),
                batch);
        return column("return_key", batch).orElseThrow();
    }

    private byte[] request(String batch) {
        return cipher.open(batch, column("request", batch).orElseThrow());
    }

    private Optional<byte[]> column(String name, String batch) {
        return sql.run(jdbc -> jdbc.sql("SELECT " + name + " FROM batch WHERE jid = ?")
                .param(batch)
                .query((row, number) -> Optional.ofNullable(row.getBytes(1)))
                .single());
    }

    Optional<byte[]> sample(String batch, ReturnKey key, int step) {
        return sql.run(jdbc -> jdbc.sql("SELECT sealed FROM return_sample WHERE batch = ? AND step = ?")
                        .params(batch, step)
                        .query((row, number) -> row.getBytes(1))
                        .optional())
                .map(stored -> Compression.unpack(key.cipher.open("sample " + step, stored), () -> new byte[0]));
    }

    /** Returns the step's sample, which is another one if some other replica was first. It is committed before any row needs it. */
    Optional<byte[]> offerSample(String batch, ReturnKey key, int step, byte[] json) {
        sql.update(
                "INSERT INTO return_sample (batch, step, sealed) SELECT jid, ?, ? FROM batch WHERE jid = ? ON CONFLICT DO NOTHING",
                step,
                key.cipher.seal("sample " + step, Compression.pack(json, null)),
                batch);
        return sample(batch, key, step);
    }
}
