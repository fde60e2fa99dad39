package dev.saltbatch.batch.start;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.StepsRun;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Canary stages: each runs its number of minions to the end before the next begins. */
public final class Stages implements StartRule {
    /** How many minions are still to start in a stage. */
    record Rest(int minions, int window) {}

    private static final Reason UNTRIED = Reason.Code.STAGE.because(
            "No minion has run a step with a condition yet, so the window stays as small as the first stage. A resize lifts this.");

    private final BatchSpec spec;
    private final MinionTable minions;
    private final Steering steering;
    private final GateKeeper gates;
    private final Approval approval;
    private final PendingEffects pending;
    private final List<WindowSize> sizes;
    private final List<Integer> conditionalWork;
    private boolean workWasTried;
    private int number;
    private int started;

    Stages(
            BatchSpec spec,
            Checkpoint.Stage stored,
            MinionTable minions,
            Steering steering,
            GateKeeper gates,
            Approval approval,
            PendingEffects pending) {
        this.minions = minions;
        this.steering = steering;
        this.gates = gates;
        this.approval = approval;
        this.pending = pending;
        this.spec = spec;
        this.sizes = spec.controls().stages();
        this.number = stored.number();
        this.started = stored.started();
        this.conditionalWork = StepsRun.conditionalWork(spec);
        this.workWasTried = sizes.isEmpty()
                || conditionalWork.isEmpty()
                || spec.hasFirstRules()
                || minions.all().stream().anyMatch(this::hasTriedTheWork);
    }

    public boolean isLast() {
        return number > sizes.size();
    }

    public int window() {
        return windowOf(number);
    }

    private int windowOf(int stage) {
        int sliding = steering.pacing().window().outOf(minions.answered());
        if (stage > sizes.size()) {
            return sliding;
        }
        return spec.gatewayTerms().windowLimitsStages() ? Math.min(sliding, sizeOf(stage)) : sizeOf(stage);
    }

    private int sizeOf(int stage) {
        return sizes.get(stage - 1).outOf(minions.answered());
    }

    @Override
    public @Nullable Reason objection() {
        if (isFull()) {
            return Reason.Code.STAGE.because("Waiting for stage " + number + " to end.");
        }
        boolean staysSmall = !workWasTried && steering.tuning().window() == null;
        return staysSmall && minions.count(MinionState.RUNNING) >= sizeOf(1) ? UNTRIED : null;
    }

    private boolean isFull() {
        return !isLast() && started >= sizeOf(number);
    }

    private boolean hasTriedTheWork(Minion minion) {
        return minion.state() == MinionState.SUCCEEDED
                && minion.course().stepsRun().tried(conditionalWork);
    }

    @Override
    public void slotTaken(Minion minion) {
        started++;
    }

    /** A minion that gives its slot back unused does not count: a canary has to have run. The first to run the work is a canary, in whichever stage it comes. */
    @Override
    public void slotFreed(Minion minion) {
        if (minion.finishedAt() == null) {
            started--;
        } else if (!workWasTried && hasTriedTheWork(minion)) {
            workWasTried = true;
            if (number > 1) {
                gates.stageEnded();
            }
        }
    }

    /** A minion that did not come to the work shows nothing about it, so the next takes its place in the stage. */
    void stepsEnded(Minion minion) {
        StepsRun run = minion.course().stepsRun();
        if (!isLast() && !spec.hasFirstRules() && !(run.any() && run.mayHaveChanged())) {
            started--;
        }
    }

    void advance() {
        boolean ended = isFull() && minions.count(MinionState.RUNNING) == 0;
        if (!ended || minions.count(MinionState.QUEUED) == 0 || steering.isHalted()) {
            return;
        }
        String done = "Stage " + number + " of " + (sizes.size() + 1) + " has ended.";
        number++;
        started = 0;
        gates.stageEnded();
        if (spec.controls().approveStages()) {
            approval.await(done);
        } else {
            pending.note(HistoryEntry.Kind.STAGE_ENDED, done);
        }
    }

    /** The current stage and all after it. */
    List<Rest> rest() {
        var rest = new ArrayList<Rest>();
        for (int stage = number; stage <= sizes.size(); stage++) {
            rest.add(new Rest(sizeOf(stage) - (stage == number ? started : 0), windowOf(stage)));
        }
        rest.add(new Rest(Integer.MAX_VALUE, windowOf(sizes.size() + 1)));
        return rest;
    }

    public Checkpoint.Stage checkpoint() {
        return new Checkpoint.Stage(number, sizes.size() + 1, started);
    }
}
