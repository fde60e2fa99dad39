package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.Controls;
import org.jspecify.annotations.Nullable;

/** Queues minions, hands them free slots as the {@link StartPolicy} allows, and says why when it leaves a slot empty. */
public final class SlotAllocator {
    private static final Reason OUTSIDE_SUBSET = Reason.Code.SUBSET.because("It is outside the subset.");

    private final Controls controls;
    private final MinionTable minions;
    private final Steering steering;
    private final StartPolicy policy;
    private final SlotQueue queue;
    private @Nullable Reason whyIdle;

    public SlotAllocator(Controls controls, MinionTable minions, Steering steering, StartPolicy policy) {
        this.controls = controls;
        this.minions = minions;
        this.steering = steering;
        this.policy = policy;
        this.queue = policy.queue;
    }

    public void enqueue(Minion minion, @Nullable String group) {
        minion.answerPing(group);
        queue.add(minion);
    }

    /** Every queued minion has to answer a ping again. */
    public void pingQueuedAgain() {
        minions.in(MinionState.QUEUED).forEach(minion -> {
            queue.remove(minion);
            minion.pingAgain();
        });
    }

    private void skip(Minion minion, Reason reason) {
        queue.remove(minion);
        minion.skip(reason);
    }

    public void skipQueued(Reason reason) {
        if (minions.count(MinionState.QUEUED) > 0) {
            queue.inOrder().forEach(minion -> skip(minion, reason));
        }
    }

    /** Skips the minions that are being pinged, too. */
    public void skipWaiting(Reason reason) {
        if (minions.count(MinionState.PINGING) > 0) {
            minions.in(MinionState.PINGING)
                    .forEach(minion -> minion.skip(minions.areCounted() ? reason : reason.and(Minion.NEVER_HEARD)));
        }
        skipQueued(reason);
    }

    public void keepSubset() {
        if (controls.subset() != null) {
            int kept = controls.subset().outOf(minions.count(MinionState.QUEUED));
            queue.inOrder().stream().skip(kept).forEach(minion -> skip(minion, OUTSIDE_SUBSET));
        }
    }

    /** Takes back the slot of a minion that was sent nothing. */
    public void withdraw(Minion minion, MinionState state, @Nullable Reason reason) {
        minion.giveSlotBack(state, reason);
        policy.tell(rule -> rule.slotFreed(minion));
        if (state == MinionState.QUEUED) {
            queue.add(minion);
        }
    }

    /** It has had the last of its steps, and may still have a clean-up to run. */
    public void stepsEnded(Minion minion) {
        policy.stages.stepsEnded(minion);
    }

    /** Frees the slot of a minion whose work has ended. */
    public void release(Minion minion, MinionState state, @Nullable Reason reason) {
        minion.finish(state, reason);
        policy.tell(rule -> rule.slotFreed(minion));
    }

    public void fill() {
        queue.refresh();
        whyIdle = null;
        // More than a slice would be stored twice, as ready and as sent. But a wave, or a delayed refill, is one fill.
        int room = controls.waves() || !steering.pacing().delay().isZero() ? Integer.MAX_VALUE : Target.PIECE;
        while (whyIdle == null
                && minions.count(MinionState.QUEUED) > 0
                && minions.count(MinionState.RUNNING) < policy.stages.window()) {
            whyIdle = room-- > 0 ? admitNext() : Reason.PUBLISHING;
        }
        policy.tell(rule -> rule.windowFilled(whyIdle));
    }

    /** The one place where a slot is granted. Returns why it was not. */
    private @Nullable Reason admitNext() {
        Reason objection = policy.whyNoSlot();
        if (objection != null) {
            return objection;
        }
        Minion minion = queue.next();
        objection = policy.whyNoSlotFor(minion);
        if (objection == null) {
            queue.remove(minion);
            minion.takeSlot();
            policy.tell(rule -> rule.slotTaken(minion));
        } else if (StartRule.isForGood(objection)) {
            skip(minion, objection);
            return null;
        }
        return objection;
    }

    /** Why a slot is empty while a minion is queued. */
    public @Nullable Reason whyIdle() {
        return whyIdle;
    }
}
