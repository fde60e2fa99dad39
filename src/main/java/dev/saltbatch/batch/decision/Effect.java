package dev.saltbatch.batch.decision;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.LabelMatcher;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a batch wants done. None blocks the loop: a reply, if there is one, comes back as an {@code Input} of the batch. */
public sealed interface Effect {
    /** Whether it has to wait until the changes that were decided with it are stored. */
    default boolean needsCommit() {
        return true;
    }

    /** The reply is {@code Published}. */
    record Send(Publish publish) implements Effect {}

    /** Takes back the batch's jobs that still wait in line for the master. Each gets the reply {@code CallFailure.WITHDRAWN}. */
    record Withdraw() implements Effect {}

    /** The reply is {@code HostsAnswered}. */
    record CallHosts(HostCall call) implements Effect {}

    /** The reply is {@code CacheAnswered}. */
    record ReadCache(CacheRead read) implements Effect {}

    /** The reply is {@code PublishLookedUp}. */
    record LookUpPublish(PublishQuery query) implements Effect {}

    /** Asks how long these minions took in earlier batches. The reply is {@code TimesFound}. */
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

    /** The reply is {@code GatesRead}. Another batch's reading will do if it was asked for at {@code since} or later. */
    record AskGates(List<Gate> gates, Instant since) implements Effect {
        @Override
        public boolean needsCommit() {
            return false;
        }
    }

    /** Sets a silence, or prolongs the one of that id. The reply is {@code Silenced}. */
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
