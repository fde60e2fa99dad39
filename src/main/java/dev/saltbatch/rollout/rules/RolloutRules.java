package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Jid;
import org.jspecify.annotations.Nullable;

/** What a person can start in any rollout, under its lock. Each method may throw {@link RequestRefused}. */
public sealed interface RolloutRules permits Rollout, PhasedRollout {
    /** Returns itself if it is still as a person saw it when they confirmed their request. */
    RolloutRules at(String revision);

    /** Whether that request has made this batch. */
    boolean isSameRetry(Jid batch, @Nullable Jid of, RetryRequest asked);

    /** Returns the retry's first batch. {@code of} is the batch that the caller has named, if any. */
    Jid retry(@Nullable Jid of, RetryRequest asked, String by);

    /** Returns the rollback's first batch. */
    Jid rollBack(Jid of, RollbackRequest asked, String by);
}
