package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhasedRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A rollout with phases or masters as the store holds it, read under its lock.
 *
 * @param approval whether each round that a person asks for needs a second person
 * @param batches of all phases, oldest first
 */
public record StoredPhases(
        Jid id,
        RolloutStatus status,
        Round round,
        int mastersAtOnce,
        boolean approval,
        List<StoredPhase> phases,
        List<RolloutBatch> batches,
        Source source) {

    /**
     * One phase on one master.
     *
     * @param batches see {@link #sinceLastBeginning}
     * @param preview the ping that shows the approver its minions
     * @param replacedBy a later rollout of the same template on its master that is no dry run
     */
    public record StoredPhase(
            Phase phase,
            PhaseStatus status,
            List<RolloutBatch> batches,
            @Nullable RolloutBatch preview,
            @Nullable Jid replacedBy) {}

    /** What is large or encrypted. Without the key, it throws {@link SetupException}. */
    public interface Source {
        /** For the batches of one phase, or for its preview. */
        StoredRollout.Source of(List<RolloutBatch> batches);

        PhasedRequest request();

        /** The fields that hold the phase to the minions of a preview or a dry run. A null takes its field out. */
        Map<String, @Nullable Object> bounds(Phase phase);
    }

    /** A phase whose first batch has found no minion begins anew in a retry. Only the batches from then on count. */
    public static <B> List<B> sinceLastBeginning(List<B> ofPhase, Function<B, BatchKind> kind) {
        return ofPhase.subList(
                Math.max(0, ofPhase.stream().map(kind).toList().lastIndexOf(BatchKind.FIRST)), ofPhase.size());
    }
}
