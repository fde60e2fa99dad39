package dev.saltbatch.batch.start;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import org.jspecify.annotations.Nullable;

/** Stops or pauses the batch when too many minions have failed or timed out. */
public final class FailureBudget implements StartRule {
    private static final Reason HELD_BACK = Reason.Code.STRICT_FAILURES.because(
            "Slots are held back, so that the running minions cannot overdraw the failure budget.");

    private final Controls.Failures policy;
    private final MinionTable minions;
    private final Steering steering;
    private final PendingEffects pending;
    private int forgiven;

    FailureBudget(
            Controls.Failures policy,
            Checkpoint.Budget stored,
            MinionTable minions,
            Steering steering,
            PendingEffects pending) {
        this.policy = policy;
        this.minions = minions;
        this.steering = steering;
        this.pending = pending;
        this.forgiven = stored.forgiven();
    }

    /** A failure counts at once, not only after its rescue. */
    private int failures() {
        return minions.failingCount() + minions.count(MinionState.FAILED) + minions.count(MinionState.TIMED_OUT);
    }

    private @Nullable Integer most() {
        Share changed = steering.tuning().maxFailures();
        Share most = changed != null ? changed : policy.most();
        return most == null || minions.startedAt() == null ? null : most.outOf(minions.answered());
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
        return policy.strict() && left != null && minions.count(MinionState.RUNNING) > left ? HELD_BACK : null;
    }

    @Override
    public void check() {
        forgiven = Math.min(forgiven, failures()); // a late return may have cleared a forgiven time-out
        if (!isOverdrawn() || steering.stop() != null) {
            return;
        }
        int count = failures() - forgiven;
        Reason tripped = Reason.Code.MAX_FAILURES.because(
                Text.minions(count) + " failed or timed out; max_failures is " + most() + ".");
        if (!policy.pauses()) {
            steering.stopBecause(tripped);
        } else if (steering.firstHold() == null || steering.firstHold().compareTo(Steering.Hold.PERSON) >= 0) {
            Reason pause = steering.hold(Steering.Hold.BUDGET, tripped.text() + " Resume to forgive them and go on.");
            pending.note(HistoryEntry.Kind.PAUSED, pause.text());
        }
    }

    public void forgive() {
        forgiven = failures();
    }

    public Checkpoint.Budget checkpoint() {
        Integer left = left();
        return new Checkpoint.Budget(forgiven, left == null ? null : Math.max(0, left));
    }
}
