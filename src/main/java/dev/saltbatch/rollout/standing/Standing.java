package dev.saltbatch.rollout.standing;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What is true of one machine after all its runs in a rollout. */
public enum Standing {
    PENDING,
    RUNNING,
    DONE,
    UNCHANGED,
    FAILED,
    UNKNOWN,
    ROLLED_BACK,
    ROLLBACK_FAILED;

    /** Those of a minion that the change has still to reach. */
    public static final Set<Standing> BEHIND = Set.of(PENDING, ROLLED_BACK);

    public static final Set<Standing> FAILURES = Set.of(FAILED, UNKNOWN, ROLLBACK_FAILED);

    /** How many have one of those standings. */
    public static int count(Map<Standing, Integer> counts, Set<Standing> standings) {
        return standings.stream()
                .mapToInt(standing -> counts.getOrDefault(standing, 0))
                .sum();
    }

    public static Map<Standing, Integer> sum(Stream<Map<Standing, Integer>> counts) {
        var sum = new EnumMap<Standing, Integer>(Standing.class);
        counts.forEach(some -> some.forEach((standing, count) -> sum.merge(standing, count, Integer::sum)));
        return sum;
    }

    /** The runs are oldest first. Empty for a minion that the rollout is not meant for. */
    public static Optional<Standing> after(List<Outcome> runs) {
        if (runs.stream().anyMatch(Outcome::outsideSubset) && runs.stream().noneMatch(Outcome::hasBegun)) {
            return Optional.empty();
        }
        Optional<Outcome> last = runs.stream().filter(Outcome::hasBegun).reduce((earlier, later) -> later);
        return Optional.of(last.map(run -> of(run, mayBeChanged(runs))).orElse(PENDING));
    }

    /** A retry may pass the work over because an earlier try has done it. That minion is done, and not unchanged. */
    private static Standing of(Outcome last, boolean changed) {
        return switch (last.state()) {
            case SUCCEEDED -> last.undoes() ? ROLLED_BACK : changed ? DONE : UNCHANGED;
            case FAILED -> last.undoes() ? ROLLBACK_FAILED : FAILED;
            case TIMED_OUT -> UNKNOWN;
            default -> RUNNING;
        };
    }

    /** Whether any part of the change may be on the machine. Only a rollback that succeeds takes it off. */
    public static boolean mayBeChanged(List<Outcome> runs) {
        boolean changed = runs.get(0).undoes(); // retention has removed the batch that it undoes
        for (Outcome run : runs) {
            if (run.hasBegun()) {
                changed = run.undoes() ? run.state() != MinionState.SUCCEEDED : changed || !run.untouched();
            }
        }
        return changed;
    }

    /** A minion with this standing has at least one run that speaks for it. That narrows a search. */
    public boolean isSpokenForBy(Outcome run) {
        return switch (this) {
            case PENDING -> !run.hasBegun();
            case RUNNING -> run.state() == MinionState.RUNNING;
            case DONE -> mayBeChanged(List.of(run));
            case UNCHANGED -> !run.undoes() && run.state() == MinionState.SUCCEEDED && run.untouched();
            case FAILED -> !run.undoes() && run.state() == MinionState.FAILED;
            case UNKNOWN -> run.state() == MinionState.TIMED_OUT;
            case ROLLED_BACK -> run.undoes() && run.state() == MinionState.SUCCEEDED;
            case ROLLBACK_FAILED -> run.undoes() && run.state() == MinionState.FAILED;
        };
    }

    /** As JSON shows them. */
    public static Map<String, Integer> byName(Map<Standing, Integer> counts) {
        var named = new LinkedHashMap<String, Integer>();
        named.put("targeted", counts.values().stream().mapToInt(count -> count).sum());
        Stream.of(values()).forEach(standing -> named.put(Text.word(standing), counts.getOrDefault(standing, 0)));
        return named;
    }
}
