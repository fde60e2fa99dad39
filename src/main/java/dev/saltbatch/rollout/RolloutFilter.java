package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.rollout.rules.RolloutState;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Conditions on the list of rollouts. One that is null or empty admits all.
 *
 * @param first conditions on the first batch; its states are left empty
 * @param approvedBy in any letter case
 * @param rollbackOf a batch that one of its rollbacks names
 */
public record RolloutFilter(
        BatchFilter first,
        Set<RolloutState> states,
        @Nullable String template,
        @Nullable Glob approvedBy,
        Map<String, String> metadata,
        @Nullable Jid rollbackOf) {}
