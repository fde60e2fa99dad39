package dev.saltbatch.request;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The place of a batch in its rollout. The first has none, unless the rollout has phases or masters.
 *
 * @param number counted from 1, which is the rollout's first batch
 * @param retryOf the batch that a retry was asked of
 * @param rollbackOf the batch that a rollback was asked of, or whose failure has started it
 * @param approved whether the approval of the rollout covers it
 * @param changedBy for one that follows by itself: the identities of those whose changes were still to be approved
 */
public record FollowUp(
        Jid rollout,
        int number,
        BatchKind kind,
        @Nullable Jid retryOf,
        @Nullable Jid rollbackOf,
        boolean approved,
        List<String> changedBy,
        @Nullable Phase phase) {}
