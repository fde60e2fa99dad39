package dev.saltbatch.request;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.StepsRun;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes the request that undoes a finished batch. */
public final class RollbackRequest {
    /** What a rollback keeps of the request. It has no stages, budget, times or clean-up: it is to reach everyone, now. */
    private static final List<String> KEPT = List.of(
            "master",
            "metadata",
            "batch_delay",
            "batch_wait",
            "batch_presence_ping_timeout",
            "timeout",
            "gather_job_timeout",
            "lost_after",
            "job_timeout",
            "judge",
            "retries",
            "retry_delay",
            "restart_timeout",
            "run_on_limit",
            "group_by",
            "groups_in_turn",
            "exclusive",
            "transport",
            "silence",
            "approval",
            "waves",
            "ret",
            "ret_config",
            "ret_kwargs",
            "module_executors",
            "executor_opts");

    private static final List<String> STATES = List.of("succeeded", "failed", "timed_out");

    private RollbackRequest() {}

    /** A job may still be at work on a timed-out minion, so those go only when named. */
    public static Set<MinionState> states(Fields body) {
        List<?> words = body.get("states") instanceof List<?> list
                ? list
                : body.has("states") ? List.of(requireNonNull(body.get("states"))) : STATES.subList(0, 2);
        if (words.isEmpty() || !words.stream().allMatch(word -> word != null && STATES.contains(word))) {
            throw body.bad("states", "give a list of one or more of: " + String.join(", ", STATES) + ".");
        }
        return words.stream()
                .map(word -> Text.constant(MinionState.class, word.toString()))
                .collect(Collectors.toSet());
    }

    /** The minions in those states that the batch may have changed, last first. */
    public static List<MinionId> begun(StoredBatch batch, Set<MinionState> states) {
        BatchSpec spec = batch.spec();
        Comparator<MinionRecord> byStart = Comparator.comparing(
                        (MinionRecord minion) -> requireNonNull(minion.startedAt()))
                .thenComparing(spec.order(batch.jid(), MinionRecord::id, MinionRecord::expected, MinionRecord::group));
        return batch.minions().stream()
                .filter(minion -> states.contains(minion.state()) && mayHaveChanged(spec, minion))
                .sorted(byStart.reversed())
                .map(MinionRecord::id)
                .toList();
    }

    /** One that failed after any step is undone, since it may be left drained. */
    private static boolean mayHaveChanged(BatchSpec spec, MinionRecord minion) {
        MinionRecord.Work work = minion.work();
        if (work == null || minion.hasReason(Reason.Code.RESTORED)) {
            return work != null;
        }
        var run = new StepsRun(spec, minion.id(), work.step(), minion.passedOver());
        return minion.state() == MinionState.SUCCEEDED ? run.mayHaveChanged() : run.any() || minion.hasCleanedUp();
    }

    /** Shares become the counts that they came to, so that a rollback of a few is not slower than the rollout. */
    public static Map<String, ?> of(Map<String, ?> original, StoredBatch batch, List<MinionId> minions) {
        BatchSpec spec = batch.spec();
        Checkpoint checkpoint = batch.status().checkpoint();
        var request = new LinkedHashMap<String, Object>(original);
        request.keySet().retainAll(KEPT);
        request.putAll(Map.of(
                "tgt",
                minions.stream().map(MinionId::value).toList(),
                "tgt_type",
                Target.LIST,
                "order",
                "given",
                "steps",
                requireNonNull(original.get("rollback")),
                "batch",
                checkpoint.controls().tuning().over(spec.pacing()).window().outOf(checkpoint.answered())));
        request.put("dry_run", false);
        if (spec.name() != null) {
            request.put("name", Text.clip("rollback of " + spec.name(), 250));
        }
        Controls.Groups groups = spec.controls().groups();
        if (groups != null && groups.order() != null) {
            request.put("groups_in_turn", true); // in the order of their first minions, which is the reverse
        }
        if (groups != null && groups.limit() != null) {
            request.put("group_limit", groups.limit().outOf(checkpoint.answered()));
        }
        return request;
    }
}
