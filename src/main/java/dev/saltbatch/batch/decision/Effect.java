package dev.saltbatch.batch.decision;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import java.util.List;

/** Something that a batch wants done. None blocks the loop: a reply, if there is one, comes back as an input of the batch. */
public sealed interface Effect {
    /** Whether it has to wait until the changes that were decided with it are stored. */
    default boolean needsCommit() {
        return true;
    }

    /** The reply goes to {@code Batch.published}. */
    record Send(Publish publish) implements Effect {}

    /** The reply goes to {@code Batch.cacheRead}. */
    record ReadCache(CacheRead read) implements Effect {}

    /** Asks how long these minions took in earlier batches. The reply goes to {@code Batch.expect}. */
    record LookUpTimes(List<MinionId> minions) implements Effect {
        @Override
        public boolean needsCommit() {
            return false;
        }
    }

    /** Events under this JID no longer matter to the batch. */
    record Forget(Jid jid) implements Effect {
        @Override
        public boolean needsCommit() {
            return false;
        }
    }
}
