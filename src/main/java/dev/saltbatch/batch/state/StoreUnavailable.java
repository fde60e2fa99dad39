package dev.saltbatch.batch.state;

import org.jspecify.annotations.Nullable;

/** The database did not answer. A write may or may not have been committed. */
public final class StoreUnavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreUnavailable(@Nullable Throwable cause) {
        this("The database does not answer.", cause);
    }

    public StoreUnavailable(String why, @Nullable Throwable cause) {
        super(why, cause);
    }
}
