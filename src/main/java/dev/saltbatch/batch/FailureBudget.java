package dev.saltbatch.batch;

import org.jspecify.annotations.Nullable;

/** Stops or pauses the batch when too many minions have failed or timed out. */
final class FailureBudget implements Limit {
    private static final Reason HELD_BACK = Reason.Code.STRICT_FAILURES.because(
            "Slots are held back, so that the running minions cannot overdraw the failure budget.");

    private final Scene scene;
    private final Rollout.Failures policy;
    private int forgiven;

    FailureBudget(Scene scene, Checkpoint.Budget stored) {
        this.scene = scene;
        this.policy = scene.spec.rollout().failures();
        this.forgiven = stored.forgiven();
    }

    private int failures() {
        return scene.roster.count(MinionState.FAILED) + scene.roster.count(MinionState.TIMED_OUT);
    }

    private @Nullable Integer most() {
        Share changed = scene.controls.tuning().maxFailures();
        Share most = changed != null ? changed : policy.most();
        return most == null || scene.startedAt() == null ? null : most.outOf(scene.answered());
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
        return policy.strict() && left != null && scene.roster.count(MinionState.RUNNING) > left ? HELD_BACK : null;
    }

    void check() {
        forgiven = Math.min(forgiven, failures()); // a late return may have cleared a forgiven time-out
        if (!isOverdrawn() || scene.controls.stop() != null) {
            return;
        }
        int count = failures() - forgiven;
        Reason tripped = Reason.Code.MAX_FAILURES.because(count + (count == 1 ? " minion" : " minions")
                + " failed or timed out; max_failures is " + most() + ".");
        if (!policy.pauses()) {
            scene.controls.stopBecause(tripped);
        } else if (scene.controls.firstHold() == null || scene.controls.firstHold() == Controls.Hold.PERSON) {
            Reason pause =
                    scene.controls.hold(Controls.Hold.BUDGET, tripped.text() + " Resume to forgive them and go on.");
            scene.pending.note(null, HistoryEntry.Kind.PAUSED, pause.text());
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
