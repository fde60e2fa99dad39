package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the minions whose jobs go out now. One that has to be asked something first is asked instead. */
final class SliceChooser {
    private static final Reason CHECKING = Reason.Code.CHECKING.because("Pinging it again before it is sent work.");
    private static final Reason IDENTIFYING =
            Reason.Code.CHECKING.because("Asking which process it is, to know it from the restarted one.");

    private final BatchContext context;
    private final ProbeMonitor probeMonitor;

    SliceChooser(BatchContext context, ProbeMonitor probeMonitor) {
        this.context = context;
        this.probeMonitor = probeMonitor;
    }

    /** Minions that are at the same attempt of the same job, and run it themselves. */
    List<Minion> nextSlice() {
        var minions = new ArrayList<Minion>();
        for (Minion minion : context.minions.unsent()) {
            if (context.isDue(minion)
                    && !context.isHost(minion)
                    && context.stepOf(minion).executor() == null
                    && !askedFirst(minion)
                    && (minions.isEmpty()
                            || (minions.size() < Target.PIECE
                                    && minion.step() == minions.get(0).step()
                                    && minion.attempt() == minions.get(0).attempt()))) {
                minions.add(minion);
            }
        }
        return minions;
    }

    /** Each executor takes minions in the order in which they became ready, up to run_on_limit and one state run at a time. */
    List<Minion> nextOnExecutors() {
        if (context.executors.isEmpty()) {
            return List.of();
        }
        Map<MinionId, List<Minion>> busy = context.minions.holders().stream()
                .filter(minion -> context.stepOf(minion).executor() != null
                        && (minion.isAtWork() || minion.slotUse() == SlotUse.CHECKING))
                .collect(Collectors.groupingBy(
                        context::workerOf, HashMap::new, Collectors.toCollection(ArrayList::new)));
        var full = new HashSet<MinionId>();
        var chosen = new ArrayList<Minion>();
        for (Minion minion : context.minions.unsent()) {
            MinionId executor = context.stepOf(minion).executor();
            if (executor == null || !context.isDue(minion)) {
                continue;
            }
            List<Minion> there = busy.computeIfAbsent(executor, none -> new ArrayList<>());
            if (full.contains(executor) || !fitsBeside(there, minion)) {
                full.add(executor);
                minion.explainTurn(Reason.Code.EXECUTOR.because("Waiting for its turn on " + executor + "."));
            } else {
                there.add(minion);
                if (!askedFirst(minion)) {
                    chosen.add(minion);
                }
            }
        }
        return chosen;
    }

    private boolean fitsBeside(List<Minion> atWork, Minion next) {
        List<Minion> all = Stream.concat(atWork.stream(), Stream.of(next)).toList();
        return all.stream()
                        .allMatch(
                                minion -> all.size() <= context.placeOf(minion).runOnLimit())
                && all.stream()
                                .filter(minion -> context.stepOf(minion).call().mayWaitOnMinion())
                                .count()
                        < 2;
    }

    /** Begins the question that must come before the minion's job, and returns whether there is one. */
    private boolean askedFirst(Minion minion) {
        boolean unidentified = context.stepOf(minion).restarts() && minion.before() == null;
        if (!unidentified && context.trust.trusts(context.workerOf(minion), context.now())) {
            return false;
        }
        minion.beginCheck(unidentified ? IDENTIFYING : CHECKING);
        probeMonitor.watch(minion);
        return true;
    }
}
