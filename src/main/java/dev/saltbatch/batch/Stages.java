package dev.saltbatch.batch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Canary stages: each runs its number of minions to the end before the next begins. */
final class Stages implements Limit {
    /** How many minions are still to start in a stage. */
    record Rest(int minions, int window) {}

    private final Scene scene;
    private final List<WindowSize> sizes;
    private int number;
    private int started;

    Stages(Scene scene, Checkpoint.Stage stored) {
        this.scene = scene;
        this.sizes = scene.spec.rollout().stages();
        this.number = stored.number();
        this.started = stored.started();
    }

    private boolean isLast() {
        return number > sizes.size();
    }

    int window() {
        return (isLast() ? scene.pacing().window() : sizes.get(number - 1)).outOf(scene.answered());
    }

    @Override
    public @Nullable Reason objection() {
        return isLast() || started < window()
                ? null
                : Reason.Code.STAGE.because("Waiting for stage " + number + " to end.");
    }

    /** A minion that gives its slot back unused does not count: a canary has to have run. */
    void count(int minions) {
        started += minions;
    }

    void advance() {
        boolean ended = objection() != null && scene.roster.count(MinionState.RUNNING) == 0;
        if (!ended || scene.roster.count(MinionState.QUEUED) == 0 || scene.controls.isHalted()) {
            return;
        }
        String done = "Stage " + number + " of " + (sizes.size() + 1) + " has ended.";
        number++;
        started = 0;
        if (scene.spec.rollout().approveStages()) {
            Reason pause = scene.controls.hold(Controls.Hold.STAGE, done + " Resume to approve the next.");
            scene.pending.note(null, HistoryEntry.Kind.AWAITING_APPROVAL, pause.text());
        } else {
            scene.pending.note(null, HistoryEntry.Kind.STAGE_ENDED, done);
        }
    }

    /** The current stage and all after it. */
    List<Rest> rest() {
        var rest = new ArrayList<Rest>();
        for (int stage = number; stage <= sizes.size(); stage++) {
            int size = sizes.get(stage - 1).outOf(scene.answered());
            rest.add(new Rest(stage == number ? size - started : size, size));
        }
        rest.add(new Rest(Integer.MAX_VALUE, scene.pacing().window().outOf(scene.answered())));
        return rest;
    }

    Checkpoint.Stage checkpoint() {
        return new Checkpoint.Stage(number, sizes.size() + 1, started);
    }
}
