package dev.saltbatch.setup;

import org.jspecify.annotations.Nullable;

/** A part without which the replica cannot work. While one has failed, so does the liveness check. */
public interface Vital {
    /** What is wrong with it, or null. */
    @Nullable
    String failure();
}
