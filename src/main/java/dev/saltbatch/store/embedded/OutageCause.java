package dev.saltbatch.store.embedded;

import org.jspecify.annotations.Nullable;

/** Knows why the database does not answer, as the embedded one can. */
public interface OutageCause {
    /** A sentence for the caller, or null if it knows of nothing. */
    @Nullable
    String explain();
}
