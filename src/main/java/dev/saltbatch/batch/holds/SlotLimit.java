package dev.saltbatch.batch.holds;

import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/** One rule that can keep a free slot empty. */
public interface SlotLimit {
    /** Why no further minion may start now, or null if this rule has no objection. */
    @Nullable
    Reason objection();
}
