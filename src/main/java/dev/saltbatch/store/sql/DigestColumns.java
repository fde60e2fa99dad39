package dev.saltbatch.store.sql;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.format.StoredJson;
import java.util.IdentityHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A return's digest, as the table {@code attempt} holds it. */
public final class DigestColumns {
    private DigestColumns() {}

    /** Adds {@code digest}, {@code error}, {@code outline} and {@code outline_digest}. */
    public static <R> void addTo(Columns<R> columns, Function<R, @Nullable ReturnDigest> digestOf) {
        var made = new IdentityHashMap<R, @Nullable ReturnDigest>();
        Function<R, @Nullable ReturnDigest> once = row -> made.computeIfAbsent(row, digestOf);
        columns.add("digest", once, ReturnDigest::digest)
                .add("error", once, digest -> digest.cause() == null ? null : Text.clip(digest.cause(), 300))
                .add("outline", once, digest -> digest.outline().isEmpty() ? null : StoredJson.write(digest.outline()))
                .add("outline_digest", once, ReturnDigest::outlineDigest);
    }
}
