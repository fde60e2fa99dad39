package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.holds.SlotLimit;
import dev.saltbatch.batch.holds.Steering;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import org.jspecify.annotations.Nullable;

/** Stops or pauses the batch when too many minions have failed or timed out. */
final class FailureBudget implements SlotLimit {
    private static final Reason HELD_BACK = Reason.Code.STRICT_FAILURES.because(
            "Slots are held back, so that the running minions cannot overdraw the failure budget.");

    private final BatchContext context;
    private final Controls.Failures policy;
    private int forgiven;

    FailureBudget(BatchContext context, Checkpoint.Budget stored) {
        this.context = context;
        this.policy = context.spec.controls().failures();
        this.forgiven = stored.forgiven();
    }

    /** A failure counts at once, not only after its rescue. */
    private int failures() {
        return context.minions.failingCount()
                + context.minions.count(MinionState.FAILED)
                + context.minions.count(MinionState.TIMED_OUT);
    }

    private @Nullable Integer most() {
        Share changed = context.steering.tuning().maxFailures();
        Share most = changed != null ? changed : policy.most();
        return most == null || context.startedAt() == null ? null : most.outOf(context.answered());
    }

    /** Below 0 once it is overdrawn. */
    private @Nullable Integer left() {
        Integer most = most();
        return most == null ? null : most - (failures() - forgiven);
    }

    private boolean isOverdrawn() {
        Integer left = left();
        return left != null && left < 0;
    }

    @Override
    public @Nullable Reason objection() {
        Integer left = left();
        return policy.strict() && left != null && context.minions.count(MinionState.RUNNING) > left ? HELD_BACK : null;
    }

    void check() {
        forgiven = Math.min(forgiven, failures()); // a late return may have cleared a forgiven time-out
        if (!isOverdrawn() || context.steering.stop() != null) {
            return;
        }
        int count = failures() - forgiven;
        Reason tripped = Reason.Code.MAX_FAILURES.because(count + (count == 1 ? " minion" : " minions")
                + " failed or timed out; max_failures is " + most() + ".");
        if (!policy.pauses()) {
            context.steering.stopBecause(tripped);
        } else if (context.steering.firstHold() == null || context.steering.firstHold() == Steering.Hold.PERSON) {
            Reason pause =
                    context.steering.hold(Steering.Hold.BUDGET, tripped.text() + " Resume to forgive them and go on.");
            context.pending.note(HistoryEntry.Kind.PAUSED, pause.text());
        }
    }

    void forgive() {
        forgiven = failures();
    }

    Checkpoint.Budget checkpoint() {
        Integer left = left();
        return new Checkpoint.Budget(forgiven, left == null ? null : Math.max(0, left));
    }
}
