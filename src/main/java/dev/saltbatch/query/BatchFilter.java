package dev.saltbatch.query;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Conditions on the list of batches. One that is null or empty admits all.
 *
 * @param name a part of it, in any letter case
 * @param createdBy in any letter case
 * @param anyCase whether {@code fun} and {@code minion} match in any letter case too
 */
public record BatchFilter(
        Set<BatchState> states,
        @Nullable Glob fun,
        @Nullable Glob minion,
        @Nullable String master,
        @Nullable String name,
        @Nullable Glob createdBy,
        @Nullable Instant since,
        @Nullable Instant until,
        boolean anyCase,
        @Nullable Jid rollbackOf) {
    public static final BatchFilter ALL =
            new BatchFilter(Set.of(), null, null, null, null, null, null, null, false, null);

    /** Without the conditions on what runs and where. */
    public BatchFilter withoutWork() {
        return new BatchFilter(states, null, null, null, name, createdBy, since, until, anyCase, rollbackOf);
    }
}
