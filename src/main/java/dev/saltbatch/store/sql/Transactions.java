package dev.saltbatch.store.sql;

import java.util.function.Supplier;

/** Lets several calls to the stores succeed or fail together. It blocks. */
public interface Transactions {
    <T> T commit(Supplier<T> work);

    /** Does the work, and undoes it. */
    <T> T rehearse(Supplier<T> work);
}
