package dev.saltbatch.batch;

import org.jspecify.annotations.Nullable;

/** One rule that can keep a free slot empty. */
interface Limit {
    /** Why no further minion may start now, or null if this rule has no objection. */
    @Nullable
    Reason objection();
}
