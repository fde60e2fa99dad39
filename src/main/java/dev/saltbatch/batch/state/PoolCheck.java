package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.Target;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the owner has last found out about a pool as a whole. It is stored as JSON under these names.
 *
 * @param version that of the definition
 * @param membersOf what the member rows were found by
 * @param checkedAt when all members had last been asked under that version
 * @param problem why they cannot be asked
 */
public record PoolCheck(
        long version,
        Basis membersOf,
        @Nullable Instant checkedAt,
        @Nullable String problem) {

    /** The parts of a definition that say who its members are. */
    public record Basis(
            String master, Target target, @Nullable String groupBy) {}
}
