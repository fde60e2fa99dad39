package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A minion that is also one of the batch's executors runs by itself. */
record ExecutorAlone(Set<MinionId> executors, MinionTable minions) implements StartRule {
    private static final Reason ALONE = Reason.Code.EXECUTOR.because(
            "A minion that is also an executor has the window to itself, so that it is not changed under the steps that it runs for others.");

    @Override
    public @Nullable Reason objectionTo(Minion minion) {
        boolean clashes = executors.contains(minion.id())
                ? minions.count(MinionState.RUNNING) > 0
                : !executors.isEmpty()
                        && executors.stream()
                                .map(minions::find)
                                .anyMatch(one -> one != null && one.state() == MinionState.RUNNING);
        return clashes ? ALONE : null;
    }
}
