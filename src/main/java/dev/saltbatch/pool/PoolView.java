package dev.saltbatch.pool;

import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.spec.PoolSpec;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.definition.Stored;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pool as it stands.
 *
 * @param shown its definition, as far as the caller may see it
 * @param checkedAt when all its members had last been asked
 */
public record PoolView(
        Stored shown,
        String master,
        PoolSpec spec,
        List<PoolMember> members,
        @Nullable Instant checkedAt,
        @Nullable String warning,
        List<HeldBatch> held) {

    public List<PoolGroup> groups() {
        return PoolGroup.allOf(spec, members);
    }

    public long size() {
        return members.stream().filter(PoolMember::counts).count();
    }

    public long unavailable() {
        return members.stream().filter(PoolMember::isUnavailable).count();
    }

    /** Those whose group is unknown are in each of {@link #groups}, if there is any. */
    public List<PoolMember> ungrouped() {
        return members.stream().filter(member -> member.group() == null).toList();
    }
}
