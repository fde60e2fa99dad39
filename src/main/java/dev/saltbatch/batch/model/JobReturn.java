package dev.saltbatch.batch.model;

import org.jspecify.annotations.Nullable;

/**
 * What a minion answered.
 *
 * @param value maps, lists and scalars that strict JSON can carry
 * @param trimmed whether the master cut a part of the value out
 */
public record JobReturn(@Nullable Object value, int retcode, boolean success, boolean trimmed) {
    /** Never the value: it may be secret. */
    @Override
    public String toString() {
        return "retcode " + retcode;
    }
}
