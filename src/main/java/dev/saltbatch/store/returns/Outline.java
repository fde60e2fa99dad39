package dev.saltbatch.store.returns;

import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.format.StoredJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The texts that a summary takes from a return.
 *
 * @param cause for a failure, the line that says most
 * @param states those that changed, would change or failed
 */
public record Outline(@Nullable String cause, List<ReturnDigest.NotableState> states) {
    public static final Outline NONE = new Outline(null, List.of());

    /** From the columns of a row that is not encrypted yet. */
    static Outline ofClear(@Nullable String error, @Nullable String states) {
        return new Outline(
                error,
                states == null ? List.of() : List.of(StoredJson.read(states, ReturnDigest.NotableState[].class)));
    }
}
