package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Hands free slots to queued minions, and says why when it leaves a slot empty. */
final class Admission {
    private static final Reason DELAYED = Reason.Code.BATCH_DELAY.because("Gathering returns before the next refill.");
    private static final Reason RESTING = Reason.Code.BATCH_WAIT.because("Freed slots are resting.");

    private final Scene scene;
    private final TreeSet<Minion> queue = new TreeSet<>(Comparator.comparing(minion -> minion.id));
    private final PriorityQueue<Instant> freedAt = new PriorityQueue<>();
    private @Nullable Instant firstFreedAt;
    private @Nullable Reason hold;

    Admission(Scene scene) {
        this.scene = scene;
        for (Minion minion : scene.roster.all()) {
            if (minion.state == MinionState.QUEUED) {
                queue.add(minion);
            } else if (minion.finishedAt != null && !minion.late) {
                freedAt.add(minion.finishedAt);
            }
        }
    }

    int window() {
        return scene.spec.pacing().window().outOf(scene.answered);
    }

    void enqueue(Minion minion) {
        scene.roster.move(minion, MinionState.QUEUED, null);
        queue.add(minion);
    }

    /** Takes back the slot of a minion that was sent nothing. */
    void withdraw(Minion minion, MinionState state, @Nullable Reason reason) {
        minion.startedAt = null;
        minion.jid = null;
        scene.roster.move(minion, state, reason);
    }

    /** Frees the slot of a minion whose work has ended. */
    void release(Minion minion, MinionState state, @Nullable Reason reason) {
        minion.finishedAt = scene.now;
        scene.roster.move(minion, state, reason);
        freedAt.add(scene.now);
        if (firstFreedAt == null) {
            firstFreedAt = scene.now;
        }
    }

    void skipQueued(Reason reason) {
        queue.forEach(minion -> scene.roster.move(minion, MinionState.SKIPPED, reason));
        queue.clear();
    }

    /** Fills the window, unless {@code obstacle} keeps a publish from going out. */
    void fill(@Nullable Reason obstacle) {
        Pacing pacing = scene.spec.pacing();
        while (!freedAt.isEmpty() && scene.hasCome(freedAt.peek().plus(pacing.rest()))) {
            freedAt.remove();
        }
        boolean delayed = firstFreedAt != null && !scene.hasCome(firstFreedAt.plus(pacing.delay()));
        hold = null;
        while (hold == null && !queue.isEmpty() && freeSlots() > 0) {
            if (obstacle != null) {
                hold = obstacle;
            } else if (freeSlots() <= freedAt.size()) {
                hold = RESTING;
            } else if (delayed) {
                hold = DELAYED;
            } else {
                admit(requireNonNull(queue.pollFirst()));
            }
        }
    }

    private int freeSlots() {
        return window() - scene.roster.count(MinionState.RUNNING);
    }

    private void admit(Minion minion) {
        firstFreedAt = null;
        minion.startedAt = scene.now;
        minion.since = scene.now;
        scene.roster.hold(minion, Phase.READY, null);
    }

    /** Why a slot is empty while a minion is queued. */
    @Nullable
    Reason hold() {
        return hold;
    }
}
