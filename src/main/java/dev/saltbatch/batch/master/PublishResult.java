package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.MinionId;
import java.util.List;

/** What came of a publish. */
public sealed interface PublishResult permits PublishResult.Accepted, CallFailure {
    /**
     * The master answered. That is no proof that any minion got the job.
     *
     * @param onBus false if the target matched nobody, so that nothing was published
     */
    record Accepted(List<MinionId> minions, boolean onBus) implements PublishResult {}
}
