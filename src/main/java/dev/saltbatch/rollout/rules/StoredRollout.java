package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.setup.SetupException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rollout as the store holds it, read under its lock.
 *
 * @param batches oldest first
 * @param replacedBy a later rollout of the same template on the same master that is no dry run
 */
public record StoredRollout(
        RolloutStatus status,
        List<RolloutBatch> batches,
        @Nullable Duration waitForDown,
        @Nullable Jid replacedBy,
        Source source) {

    /** What is large or encrypted, and so is read only when a rule needs it. Without the key, that throws {@link SetupException}. */
    public interface Source {
        /** In the order of their batches. */
        List<Run> runs();

        /** A store may count without reading the runs, so that a large rollout which has succeeded ends at no cost. */
        default Map<Standing, Integer> counts() {
            return MinionStanding.count(MinionStanding.allOf(runs()));
        }

        /** Likewise, a store may read just these few. */
        default List<MinionStanding> behind() {
            return MinionStanding.allOf(runs()).stream()
                    .filter(MinionStanding::isBehind)
                    .toList();
        }

        BatchSpec spec(Jid batch);

        Fields request(Jid batch);

        /** Whether the batch's request is this one. */
        boolean wasSentAs(Jid batch, BatchRequest request);

        /** The minions of that minion's entry in the batch's summary. */
        Collection<MinionId> like(Jid batch, String minion);

        /** Throws {@link BadRequest} if no batch can be made of the request. */
        BatchSpec check(BatchRequest request);

        Jid freshJid();
    }

    public Jid id() {
        return batches.get(0).jid();
    }
}
