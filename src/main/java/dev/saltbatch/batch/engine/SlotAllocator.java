package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.holds.SlotLimit;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.WindowSize;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands free slots to queued minions, and says why when it leaves a slot empty. */
final class SlotAllocator {
    private static final Reason MASTER_FULL =
            Reason.Code.MAX_RUNNING.because("The master's max-running is reached; its slots are shared among batches.");
    private static final Reason OUTSIDE_SUBSET = Reason.Code.SUBSET.because("It is outside the subset.");

    private static final Reason EXECUTOR_ALONE = Reason.Code.EXECUTOR.because(
            "A minion that is also an executor has the window to itself, so that it is not changed under the steps that it runs for others.");

    private final BatchContext context;
    private final Stages stages;
    private final Pacer pacer;
    private final SlotQueue slotQueue;
    private final List<SlotLimit> limits;
    private @Nullable Reason whyIdle;
    private int executorsAtWork;

    SlotAllocator(BatchContext context, Stages stages, FailureBudget budget, SlotQueue slotQueue) {
        this.context = context;
        this.stages = stages;
        this.pacer = new Pacer(context, stages);
        this.slotQueue = slotQueue;
        this.limits = List.of(stages, budget, pacer);
        context.slotLedger.freeAll(context.jid);
        for (Minion minion : context.minions.all()) {
            if (minion.state() == MinionState.QUEUED && minion.reason() != null) {
                minion.explainWait(null);
                slotQueue.add(minion); // whether another batch still has it is found out anew
            } else if (minion.state() == MinionState.QUEUED) {
                slotQueue.add(minion);
            } else if (minion.state() == MinionState.RUNNING) {
                occupy(minion);
            }
        }
    }

    void enqueue(Minion minion, @Nullable String group) {
        minion.answerPing(group);
        slotQueue.add(minion);
    }

    /** Every queued minion has to answer a ping again. */
    void pingQueuedAgain() {
        context.minions.in(MinionState.QUEUED).forEach(minion -> {
            slotQueue.remove(minion);
            minion.pingAgain();
        });
    }

    /** Skips the queued minions, but for the first {@code kept}. */
    private void skip(int kept, Reason reason) {
        slotQueue.inOrder().stream().skip(kept).forEach(minion -> {
            slotQueue.remove(minion);
            minion.skip(reason);
        });
    }

    void skipQueued(Reason reason) {
        if (context.minions.count(MinionState.QUEUED) > 0) {
            skip(0, reason);
        }
    }

    void keepSubset() {
        WindowSize subset = context.spec.controls().subset();
        if (subset != null) {
            skip(subset.outOf(context.minions.count(MinionState.QUEUED)), OUTSIDE_SUBSET);
        }
    }

    /** Takes back the slot of a minion that was sent nothing. */
    void withdraw(Minion minion, MinionState state, @Nullable Reason reason) {
        vacate(minion);
        stages.count(-1);
        minion.giveSlotBack(state, reason, context.now());
        if (state == MinionState.QUEUED) {
            slotQueue.add(minion);
        }
    }

    /** A minion that did not come to the work shows nothing about it, so the next takes its place in the stage. */
    void stepsEnded(Minion minion) {
        if (!stages.isLast()
                && !context.spec.hasFirstRules()
                && !context.stepsRunOn(minion).mayHaveChanged()) {
            stages.count(-1);
        }
    }

    /** Frees the slot of a minion whose work has ended. */
    void release(Minion minion, MinionState state, @Nullable Reason reason) {
        vacate(minion);
        pacer.slotFreed();
        minion.finish(state, reason, context.now());
        stages.ended(minion);
    }

    /** Fills the window, unless {@code obstacle} keeps minions from starting. */
    void fill(@Nullable Reason obstacle) {
        slotQueue.refresh();
        whyIdle = null;
        // More than a slice would be stored twice, as ready and as sent. But a wave, or a delayed refill, is one fill.
        int room = context.spec.controls().waves() || !context.pacing().delay().isZero()
                ? Integer.MAX_VALUE
                : Target.PIECE;
        while (whyIdle == null
                && context.minions.count(MinionState.QUEUED) > 0
                && context.minions.count(MinionState.RUNNING) < stages.window()) {
            whyIdle = obstacle != null ? obstacle : room-- > 0 ? admitNext() : Reason.PUBLISHING;
        }
        if (!MASTER_FULL.equals(whyIdle)) {
            context.slotLedger.leaveLine(context.jid);
        }
    }

    /** The one place where a slot is granted. Returns why it was not. */
    private @Nullable Reason admitNext() {
        for (SlotLimit limit : limits) {
            Reason objection = limit.objection();
            if (objection != null) {
                return objection;
            }
        }

        Reason executorBusy = context.spec.controls().exclusive()
                ? context.slotLedger.awaitExecutors(context.jid, context.executors)
                : null;
        if (executorBusy != null) {
            return executorBusy;
        }
        Minion minion = slotQueue.next();
        if (minion == null) {
            return slotQueue.whyNobody();
        }
        Reason tooLate = context.startTimes.objection(minion);
        if (tooLate != null && tooLate.code() == Reason.Code.FITS_NO_WINDOW) {
            slotQueue.remove(minion);
            minion.skip(tooLate);
            return null;
        }
        if (tooLate != null) {
            return tooLate;
        }
        if (executorsAtWork > 0
                || (context.executors.contains(minion.id()) && context.minions.count(MinionState.RUNNING) > 0)) {
            return EXECUTOR_ALONE;
        }
        if (!context.slotLedger.hasRoomFor(context.jid)) {
            return MASTER_FULL;
        }
        slotQueue.remove(minion);
        occupy(minion);
        stages.count(1);
        pacer.slotTaken();
        minion.takeSlot(context.now());
        return null;
    }

    private void occupy(Minion minion) {
        slotQueue.countRunning(minion, 1);
        executorsAtWork += context.executors.contains(minion.id()) ? 1 : 0;
        context.slotLedger.take(context.jid, minion.id(), context.executors);
    }

    private void vacate(Minion minion) {
        slotQueue.countRunning(minion, -1);
        executorsAtWork -= context.executors.contains(minion.id()) ? 1 : 0;
        context.slotLedger.free(context.jid, minion.id());
    }

    Stream<Instant> wakeTimes() {
        return whyIdle == null ? Stream.empty() : pacer.wakeTimes();
    }

    /** Why a slot is empty while a minion is queued. */
    @Nullable
    Reason whyIdle() {
        return whyIdle;
    }
}
