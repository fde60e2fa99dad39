package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Launch;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.rollout.standing.Run;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the minions of a rollback by their standing, and makes its request. */
record Rollback(Tries tries) {
    /** A job may still be at work on a timed-out minion, so those go only when named. */
    static final Set<End> USUAL = EnumSet.of(End.SUCCEEDED, End.FAILED);

    /** The minions in those states that may have a part of the change, the last one first. */
    List<MinionId> choose(Set<End> states) {
        Comparator<Run> byStart = Comparator.comparing((Run run) -> requireNonNull(run.startedAt()))
                .thenComparing(tries.spec().order(tries.first().jid(), Run::minion, Run::expected, Run::group));
        return tries.minions().stream()
                .filter(minion -> states.contains(End.of(minion)) && minion.mayBeChanged())
                .flatMap(minion -> minion
                        .last(run -> run.outcome().hasBegun() && !run.outcome().undoes())
                        .stream())
                .sorted(byStart.reversed())
                .map(Run::minion)
                .toList();
    }

    /** Shares become the counts that they came to, so that a rollback of a few is not slower than the change was. */
    BatchRequest request(List<MinionId> minions) {
        BatchSpec spec = tries.spec();
        Fields original = tries.source().request(tries.first().jid());
        var changes = new LinkedHashMap<String, @Nullable Object>();
        changes.put("tgt", minions.stream().map(MinionId::value).toList());
        changes.put("tgt_type", Target.LIST);
        changes.put("order", Text.word(Order.GIVEN));
        changes.put("steps", original.get("rollback").json());
        changes.put("batch", tries.window());
        changes.put("dry_run", false);
        if (spec.name() != null) {
            changes.put("name", Launch.nameOfRollback(spec.name()));
        }
        Controls.Groups groups = spec.controls().groups();
        if (groups != null && groups.order() != null) {
            changes.put("groups_in_turn", true); // in the order of their first minions, which is the reverse
        }
        if (groups != null && groups.limit() != null) {
            changes.put("group_limit", groups.limit().outOf(tries.answered()));
        }
        return BatchRequest.keptBy(original, Field.KeptBy.ALL, changes);
    }
}
