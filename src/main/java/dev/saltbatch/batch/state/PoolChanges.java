package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.MinionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one pool that have changed. There is no {@code check} if that has not. Writing them twice is the same as writing them once. */
public record PoolChanges(
        String id,
        @Nullable PoolCheck check,
        List<PoolMember> members,
        List<MinionId> removed,
        List<Long> ordersApplied) {}
