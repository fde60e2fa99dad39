package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.holds.SlotLimit;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.StepsRun;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Canary stages: each runs its number of minions to the end before the next begins. */
final class Stages implements SlotLimit {
    /** How many minions are still to start in a stage. */
    record Rest(int minions, int window) {}

    private static final Reason UNTRIED = Reason.Code.STAGE.because(
            "No minion has run a step with a condition yet, so the window stays as small as the first stage. A resize lifts this.");

    private final BatchContext context;
    private final List<WindowSize> sizes;
    private final List<Integer> conditionalWork;
    private boolean workWasTried;
    private int number;
    private int started;

    Stages(BatchContext context, Checkpoint.Stage stored) {
        this.context = context;
        this.sizes = context.spec.controls().stages();
        this.number = stored.number();
        this.started = stored.started();
        this.conditionalWork = StepsRun.conditionalWork(context.spec);
        this.workWasTried = sizes.isEmpty()
                || conditionalWork.isEmpty()
                || context.spec.hasFirstRules()
                || context.minions.all().stream().anyMatch(this::hasTriedTheWork);
    }

    boolean isLast() {
        return number > sizes.size();
    }

    int window() {
        return (isLast() ? context.pacing().window() : sizes.get(number - 1)).outOf(context.answered());
    }

    @Override
    public @Nullable Reason objection() {
        if (isFull()) {
            return Reason.Code.STAGE.because("Waiting for stage " + number + " to end.");
        }
        boolean staysSmall = !workWasTried && context.steering.tuning().window() == null;
        return staysSmall
                        && context.minions.count(MinionState.RUNNING)
                                >= sizes.get(0).outOf(context.answered())
                ? UNTRIED
                : null;
    }

    private boolean isFull() {
        return !isLast() && started >= window();
    }

    private boolean hasTriedTheWork(Minion minion) {
        return minion.state() == MinionState.SUCCEEDED
                && context.stepsRunOn(minion).tried(conditionalWork);
    }

    /** The first minion to run the work is a canary, in whichever stage it comes. */
    void ended(Minion minion) {
        if (!workWasTried && hasTriedTheWork(minion)) {
            workWasTried = true;
            if (number > 1) {
                context.gates.stageEnded(context.now());
            }
        }
    }

    /** A minion that gives its slot back unused does not count: a canary has to have run. */
    void count(int minions) {
        started += minions;
    }

    void advance() {
        boolean ended = isFull() && context.minions.count(MinionState.RUNNING) == 0;
        if (!ended || context.minions.count(MinionState.QUEUED) == 0 || context.steering.isHalted()) {
            return;
        }
        String done = "Stage " + number + " of " + (sizes.size() + 1) + " has ended.";
        number++;
        started = 0;
        context.gates.stageEnded(context.now());
        if (context.spec.controls().approveStages()) {
            context.approval.await(done);
        } else {
            context.pending.note(HistoryEntry.Kind.STAGE_ENDED, done);
        }
    }

    /** The current stage and all after it. */
    List<Rest> rest() {
        var rest = new ArrayList<Rest>();
        for (int stage = number; stage <= sizes.size(); stage++) {
            int size = sizes.get(stage - 1).outOf(context.answered());
            rest.add(new Rest(stage == number ? size - started : size, size));
        }
        rest.add(new Rest(Integer.MAX_VALUE, context.pacing().window().outOf(context.answered())));
        return rest;
    }

    Checkpoint.Stage checkpoint() {
        return new Checkpoint.Stage(number, sizes.size() + 1, started);
    }
}
