package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.state.StoredBatch;
import java.util.Comparator;
import java.util.Iterator;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a ping that is still out means for the others. While the first ping goes on, a slot is kept for each silent minion whose turn has
 * come, so that one that is only slow loses no place in the order. A later ping holds everybody.
 */
public final class SilentMinions implements StartRule {
    private static final Reason SLOTS_KEPT =
            Reason.Code.PINGING.because("The free slots are kept for minions that may still answer the ping.");

    private final MinionTable minions;
    private final BatchSpec spec;
    private final boolean isPreview;
    private final Steering steering;
    private final Stages stages;
    private final Comparator<Minion> order;
    private final TreeSet<Minion> silent;

    /** The last in the order that has had a slot. One that had to wait for another batch may come after it, and takes no kept slot. */
    private @Nullable Minion furthest;

    SilentMinions(StoredBatch stored, MinionTable minions, Steering steering, Stages stages, Comparator<Minion> order) {
        this.spec = stored.spec();
        this.isPreview = stored.origin() == Origin.PREVIEW;
        this.steering = steering;
        this.minions = minions;
        this.stages = stages;
        this.order = order;
        this.silent = new TreeSet<>(order);
        minions.holders().forEach(this::slotTaken);
    }

    /** Whether no minion may start before the ping is over. */
    public boolean needsWholeList() {
        Controls controls = spec.controls();
        boolean goesByShares = Stream.of(
                        steering.pacing().window().share(),
                        controls.failures().most(),
                        steering.tuning().maxFailures())
                .anyMatch(share -> share != null && share.percent());
        boolean choosesMinions = controls.approval()
                || controls.subset() != null
                || controls.maxDown() != null
                || !controls.stages().isEmpty();
        // With these, a kept slot would not keep a minion's place.
        boolean hasOwnTurns = controls.order() == Order.GIVEN
                || controls.groups() != null
                || controls.waves()
                || controls.failures().strict();
        boolean pingsAgain = controls.calendar() != null || controls.reachesHosts();
        return goesByShares || choosesMinions || hasOwnTurns || pingsAgain || isPreview || spec.hasFirstRules();
    }

    @Override
    public @Nullable Reason objection() {
        boolean othersWork =
                minions.hasBegunEarly() && minions.count(MinionState.QUEUED) + minions.count(MinionState.RUNNING) > 0;
        return minions.count(MinionState.PINGING) > 0 && !othersWork ? Reason.PINGING : null;
    }

    @Override
    public void check() {
        if (minions.count(MinionState.PINGING) == 0) {
            silent.clear();
        } else if (minions.hasBegunEarly() && silent.isEmpty()) {
            silent.addAll(minions.in(MinionState.PINGING));
        }
    }

    @Override
    public void slotTaken(Minion minion) {
        if (minions.hasBegunEarly()) {
            furthest = orFurthest(minion);
        }
    }

    private Minion orFurthest(Minion minion) {
        return furthest != null && order.compare(furthest, minion) > 0 ? furthest : minion;
    }

    @Override
    public @Nullable Reason objectionTo(Minion next) {
        int free = stages.window() - minions.count(MinionState.RUNNING);
        for (Iterator<Minion> earlier = silent.headSet(orFurthest(next)).iterator(); earlier.hasNext(); ) {
            if (earlier.next().state() != MinionState.PINGING) {
                earlier.remove();
            } else if (--free <= 0) {
                return SLOTS_KEPT;
            }
        }
        return null;
    }
}
