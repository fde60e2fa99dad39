package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.spec.StepsRun;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Value;
import dev.saltbatch.steering.SaltUser;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks to undo a finished batch, and makes the request that does. */
public record RollbackRequest(
        @Nullable List<End> states,
        @Nullable String comment,
        @Schema(implementation = SaltUser.Login.class) Value credentials) {
    enum End {
        SUCCEEDED,
        FAILED,
        TIMED_OUT
    }

    /** A job may still be at work on a timed-out minion, so those go only when named. */
    Set<MinionState> minionStates() {
        return requireNonNullElse(states, List.of(End.SUCCEEDED, End.FAILED)).stream()
                .map(end -> MinionState.valueOf(end.name()))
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
    static BatchRequest of(Fields original, StoredBatch batch, List<MinionId> minions) {
        BatchSpec spec = batch.spec();
        Checkpoint checkpoint = batch.status().checkpoint();
        var changes = new LinkedHashMap<String, @Nullable Object>();
        changes.put("tgt", minions.stream().map(MinionId::value).toList());
        changes.put("tgt_type", Target.LIST);
        changes.put("order", Text.word(Order.GIVEN));
        changes.put("steps", original.get("rollback").json());
        changes.put(
                "batch",
                checkpoint.controls().tuning().over(spec.pacing()).window().outOf(checkpoint.answered()));
        changes.put("dry_run", false);
        if (spec.name() != null) {
            changes.put("name", Text.clip("rollback of " + spec.name(), 250));
        }
        Controls.Groups groups = spec.controls().groups();
        if (groups != null && groups.order() != null) {
            changes.put("groups_in_turn", true); // in the order of their first minions, which is the reverse
        }
        if (groups != null && groups.limit() != null) {
            changes.put("group_limit", groups.limit().outOf(checkpoint.answered()));
        }
        return BatchRequest.keptBy(original, Field.KeptBy.ALL, changes);
    }
}
