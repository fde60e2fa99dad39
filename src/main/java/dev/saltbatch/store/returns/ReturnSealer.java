package dev.saltbatch.store.returns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.salt.format.SecretValues;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Columns;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives some returns of one batch their stored form. It is for one thread and one write, and may block. */
public final class ReturnSealer {
    /** The columns of a return, ready for {@link #addTo}. */
    public record Sealed(
            String value,
            int bytes,
            @Nullable String outline,
            @Nullable Long digest,
            @Nullable Long outlineDigest) {
        public static <R> void addTo(Columns<R> columns, Function<R, @Nullable Sealed> sealed) {
            columns.add("sealed_return::bytea", sealed, Sealed::value)
                    .add("return_bytes::int", sealed, Sealed::bytes)
                    .add("sealed_outline::bytea", sealed, Sealed::outline)
                    .add("digest::bigint", sealed, Sealed::digest)
                    .add("outline_digest::bigint", sealed, Sealed::outlineDigest);
        }
    }

    private static final int LONGEST_CAUSE = 300;

    private final StoredReturns store;
    private final String batch;
    private final ReturnKey key;
    private final SecretValues secrets;
    private final Map<Integer, Optional<byte[]>> samples = new HashMap<>();
    private final Map<Long, Long> digests = new HashMap<>();

    ReturnSealer(StoredReturns store, String batch, ReturnKey key, SecretValues secrets) {
        this.secrets = secrets;
        this.store = store;
        this.batch = batch;
        this.key = key;
    }

    /** Secret parameters are taken out first, so that nothing which is worked out from the return holds one. */
    public Sealed seal(AttemptId id, JobReturn returned, boolean failed) {
        Object value = secrets.maskIn(returned.value());
        var digest = ReturnDigest.of(id.minion(), value, returned.retcode(), failed);
        var outline = new Outline(
                digest.cause() == null ? null : Text.storable(Text.ends(digest.cause(), LONGEST_CAUSE)),
                digest.outline());
        return seal(id, StoredJson.write(value), outline, digest.digest());
    }

    Sealed seal(AttemptId id, String json, Outline outline, @Nullable Long digest) {
        byte[] plain = json.getBytes(UTF_8);
        byte[] sample = !Compression.takesSample(plain)
                ? null
                : samples.computeIfAbsent(
                                id.step(),
                                step -> store.sample(batch, key, step)
                                        .or(() -> store.offerSample(batch, key, step, plain)))
                        .orElse(null);
        return new Sealed(
                seal(id.owner("return"), plain, sample),
                plain.length,
                outline.equals(Outline.NONE)
                        ? null
                        : seal(id.owner("outline"), StoredJson.write(outline).getBytes(UTF_8), sample),
                keyed(digest),
                keyed(ReturnDigest.ofOutline(outline.states())));
    }

    /** As PostgreSQL reads a {@code bytea}. */
    private String seal(String owner, byte[] plain, byte @Nullable [] sample) {
        return "\\x" + HexFormat.of().formatHex(key.cipher.seal(owner, Compression.pack(plain, sample)));
    }

    private @Nullable Long keyed(@Nullable Long digest) {
        return digest == null ? null : digests.computeIfAbsent(digest, key::keyed);
    }
}
