package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.Phase;
import java.util.List;
import java.util.Map;

/**
 * All that is to be written for a rollout with phases or masters, in one transaction.
 *
 * @param whole the rollout's own status and history, and the warnings
 * @param phases those whose status has changed
 * @param previews the pings that are to show the approver the later phases
 * @param commands in the order in which they are to be carried out
 */
public record PhasesDecision(
        RolloutDecision whole,
        Round round,
        Map<Phase, PhaseStatus> phases,
        List<RolloutDecision.NextBatch> batches,
        List<RolloutDecision.NextBatch> previews,
        List<Sent> commands) {

    public record Sent(Jid batch, Command command) {}
}
