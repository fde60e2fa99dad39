package dev.saltbatch.rollout.standing;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One minion of a rollout, with its runs, oldest first. */
public record MinionStanding(MinionId id, Standing standing, List<Run> runs) {

    /** In the order of their ids. The runs must be in the order of their batches. Minions outside a subset are left out. */
    public static List<MinionStanding> allOf(Collection<Run> runs) {
        var minions = new ArrayList<MinionStanding>();
        runs.stream()
                .collect(Collectors.groupingBy(Run::minion, TreeMap::new, Collectors.toList()))
                .forEach((id, own) -> Standing.after(outcomes(own))
                        .ifPresent(standing -> minions.add(new MinionStanding(id, standing, own))));
        return minions;
    }

    public static Map<Standing, Integer> count(Collection<MinionStanding> minions) {
        var counts = new EnumMap<Standing, Integer>(Standing.class);
        minions.forEach(minion -> counts.merge(minion.standing, 1, Integer::sum));
        return counts;
    }

    private static List<Outcome> outcomes(List<Run> runs) {
        return runs.stream().map(Run::outcome).toList();
    }

    /** Whether it has no part of the change, and no failure either. */
    public boolean isBehind() {
        return Standing.BEHIND.contains(standing);
    }

    /** Whether its last batch missed it for being down. A catch-up may also have been cut short. */
    public boolean wasDown() {
        return latestRun().state() == MinionState.DOWN || latestRun().outcome().kind() == BatchKind.CATCH_UP;
    }

    public boolean mayBeChanged() {
        return Standing.mayBeChanged(outcomes(runs));
    }

    /** The run that its standing comes from: the last in which it began, or else the last. */
    public Run decidingRun() {
        return last(run -> run.outcome().hasBegun()).orElse(latestRun());
    }

    /** That of the deciding run, unless a rollback has missed the minion since. */
    public @Nullable Reason reason() {
        Run latest = latestRun();
        boolean wasMissed = latest.outcome().undoes()
                && mayBeChanged()
                && (latest.state() == MinionState.DOWN || latest.state() == MinionState.SKIPPED);
        Reason why = latest.reason();
        return wasMissed && why != null
                ? why.code().because("The rollback did not reach it, so it still has the change. " + why.text())
                : decidingRun().reason();
    }

    /** For a minion that only the approver's preview has met. */
    public MinionStanding beforeItsPhase() {
        Run seen = latestRun();
        Reason why = Reason.Code.MINIONS_LEFT.because("Its phase has not begun.");
        return new MinionStanding(
                id,
                standing,
                List.of(new Run(
                        id, seen.batch(), seen.outcome(), why, null, seen.group(), seen.expected(), null, null, null)));
    }

    public Run latestRun() {
        return runs.get(runs.size() - 1);
    }

    public Optional<Run> last(Predicate<Run> wanted) {
        return runs.stream().filter(wanted).reduce((earlier, later) -> later);
    }

    public Optional<Run> runIn(Jid batch) {
        return last(run -> run.batch().equals(batch));
    }
}
