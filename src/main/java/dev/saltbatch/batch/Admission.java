package dev.saltbatch.batch;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands free slots to queued minions, and says why when it leaves a slot empty. */
final class Admission {
    private static final Reason MASTER_FULL =
            Reason.Code.MAX_RUNNING.because("The master's max-running is reached; its slots are shared among batches.");
    private static final Reason OUTSIDE_SUBSET = Reason.Code.SUBSET.because("It is outside the subset.");

    private final Scene scene;
    private final Stages stages;
    private final Pacer pacer;
    private final Lineup lineup;
    private final List<Limit> limits;
    private @Nullable Reason whyIdle;

    Admission(Scene scene, Stages stages, FailureBudget budget, Lineup lineup) {
        this.scene = scene;
        this.stages = stages;
        this.pacer = new Pacer(scene, stages);
        this.lineup = lineup;
        this.limits = List.of(stages, budget, pacer);
        scene.fleet.freeAll(scene.jid);
        for (Minion minion : scene.roster.all()) {
            if (minion.state() == MinionState.QUEUED && minion.reason() != null) {
                minion.explainWait(null);
                lineup.add(minion); // whether another batch still has it is found out anew
            } else if (minion.state() == MinionState.QUEUED) {
                lineup.add(minion);
            } else if (minion.state() == MinionState.RUNNING) {
                occupy(minion);
            }
        }
    }

    void enqueue(Minion minion, @Nullable String group) {
        minion.answerPing(group);
        lineup.add(minion);
    }

    /** Skips the queued minions, but for the first {@code kept}. */
    private void skip(int kept, Reason reason) {
        lineup.inOrder().stream().skip(kept).forEach(minion -> {
            lineup.remove(minion);
            minion.skip(reason);
        });
    }

    void skipQueued(Reason reason) {
        if (scene.roster.count(MinionState.QUEUED) > 0) {
            skip(0, reason);
        }
    }

    void keepSubset() {
        WindowSize subset = scene.spec.rollout().subset();
        if (subset != null) {
            skip(subset.outOf(scene.roster.count(MinionState.QUEUED)), OUTSIDE_SUBSET);
        }
    }

    /** Takes back the slot of a minion that was sent nothing. */
    void withdraw(Minion minion, MinionState state, @Nullable Reason reason) {
        vacate(minion);
        stages.count(-1);
        minion.giveSlotBack(state, reason, scene.now());
        if (state == MinionState.QUEUED) {
            lineup.add(minion);
        }
    }

    /** Frees the slot of a minion whose work has ended. */
    void release(Minion minion, MinionState state, @Nullable Reason reason) {
        vacate(minion);
        pacer.slotFreed();
        minion.finish(state, reason, scene.now());
    }

    /** Fills the window, unless {@code obstacle} keeps minions from starting. */
    void fill(@Nullable Reason obstacle) {
        lineup.refresh();
        whyIdle = null;
        // More than a slice would be stored twice, as ready and as sent. But a wave, or a delayed refill, is one fill.
        int room = scene.spec.rollout().waves() || !scene.pacing().delay().isZero() ? Integer.MAX_VALUE : Target.PIECE;
        while (whyIdle == null
                && scene.roster.count(MinionState.QUEUED) > 0
                && scene.roster.count(MinionState.RUNNING) < stages.window()) {
            whyIdle = obstacle != null ? obstacle : room-- > 0 ? admitNext() : Reason.PUBLISHING;
        }
        if (!MASTER_FULL.equals(whyIdle)) {
            scene.fleet.leaveLine(scene.jid);
        }
    }

    /** The one place where a slot is granted. Returns why it was not. */
    private @Nullable Reason admitNext() {
        for (Limit limit : limits) {
            Reason objection = limit.objection();
            if (objection != null) {
                return objection;
            }
        }

        Minion minion = lineup.next();
        if (minion == null) {
            return lineup.whyNobody();
        }
        if (!scene.fleet.hasRoomFor(scene.jid)) {
            return MASTER_FULL;
        }
        lineup.remove(minion);
        occupy(minion);
        stages.count(1);
        pacer.slotTaken();
        minion.takeSlot(scene.now());
        return null;
    }

    private void occupy(Minion minion) {
        lineup.countRunning(minion, 1);
        scene.fleet.take(scene.jid, minion.id());
    }

    private void vacate(Minion minion) {
        lineup.countRunning(minion, -1);
        scene.fleet.free(scene.jid, minion.id());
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
