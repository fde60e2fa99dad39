package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.request.Phase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Which phase follows which. The masters take their turns, {@code atOnce} at a time, and each goes through its phases in order. */
public record PhaseOrder(List<Phase> phases, int atOnce) {

    /** A phase that runs once stands between the phases before and after it, for all the masters that begin together. Later masters follow it. */
    private boolean precedes(Phase one, Phase other) {
        if (one.turn() == other.turn()) {
            return one.place() < other.place();
        }
        return one.once()
                ? other.turn() >= atOnce || one.place() < other.place()
                : other.once() && one.turn() < atOnce && one.place() < other.place();
    }

    /**
     * The phases that could start now, the most pressing first. A rollback goes {@code backwards}.
     *
     * @param keepsTurn whether a phase keeps the next master from beginning
     * @param holds whether it keeps those that follow it from beginning
     */
    List<Phase> next(boolean backwards, Predicate<Phase> keepsTurn, Predicate<Phase> holds) {
        var inOrder = new ArrayList<>(phases);
        if (backwards) {
            Collections.reverse(inOrder);
        }
        List<Phase> holding = inOrder.stream().filter(holds).toList();
        return inOrder.stream()
                .filter(keepsTurn)
                .map(Phase::turn)
                .distinct()
                .limit(atOnce)
                .flatMap(turn ->
                        holding.stream().filter(phase -> phase.turn() == turn).limit(1))
                .filter(phase -> holding.stream()
                        .noneMatch(other -> backwards ? precedes(phase, other) : precedes(other, phase)))
                .toList();
    }

    /** Whether it starts with the rollout. */
    boolean isAmongFirst(Phase phase) {
        return next(false, any -> true, any -> true).contains(phase);
    }

    /** How long they would take together. */
    public Duration length(Function<Phase, Duration> lengthOf) {
        Set<Phase> left = new HashSet<>(phases);
        var ends = new HashMap<Phase, Duration>();
        Duration now = Duration.ZERO;
        while (!left.isEmpty()) {
            for (Phase phase : next(false, left::contains, left::contains)) {
                ends.putIfAbsent(phase, now.plus(lengthOf.apply(phase)));
            }
            Phase first = Collections.min(ends.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            now = requireNonNull(ends.remove(first));
            left.remove(first);
        }
        return now;
    }
}
