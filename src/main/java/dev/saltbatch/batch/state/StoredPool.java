package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.PoolSpec;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pool as the store holds it.
 *
 * @param id unlike the name, it differs from that of an earlier pool which was deleted
 * @param orders what people have said of members, and the owner has not applied yet
 */
public record StoredPool(
        String id,
        long version,
        PoolSpec spec,
        @Nullable PoolCheck check,
        List<PoolMember> members,
        List<MemberOrder> orders) {

    /** {@code forgets} is false for a member that is cleared. */
    public record MemberOrder(long id, MinionId minion, boolean forgets, Instant at) {}
}
