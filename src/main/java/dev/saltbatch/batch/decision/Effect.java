package dev.saltbatch.batch.decision;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.LabelMatcher;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a batch wants done. None blocks the loop: a reply, if there is one, comes back as an input of the batch. */
public sealed interface Effect {
    /** Whether it has to wait until the changes that were decided with it are stored. */
    default boolean needsCommit() {
        return true;
    }

    /** The reply goes to {@code Batch.published}. */
    record Send(Publish publish) implements Effect {}

    /** The reply goes to {@code Batch.hostsAnswered}. */
    record CallHosts(HostCall call) implements Effect {}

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

    /** The reply goes to {@code Batch.gatesRead}. Another batch's reading will do if it was asked for at {@code since} or later. */
    record AskGates(List<Gate> gates, Instant since) implements Effect {
        @Override
        public boolean needsCommit() {
            return false;
        }
    }

    /** Sets a silence, or prolongs the one of that id. The reply goes to {@code Batch.silenced}. */
    public record Silence(
            MinionId minion,
            String monitor,
            List<LabelMatcher> matchers,
            @Nullable String id,
            Instant from,
            Instant until)
            implements Effect {}

    record EndSilence(String monitor, String id) implements Effect {}
}
