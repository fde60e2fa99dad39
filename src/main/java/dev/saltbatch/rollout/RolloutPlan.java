package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.request.Phase;
import dev.saltbatch.rollout.rules.PhaseOrder;
import dev.saltbatch.salt.format.RequestMask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout with phases or masters would do.
 *
 * @param phases in the order in which they would begin
 * @param remarks sentences on the request as a whole
 * @param mask hides the secrets of all its phases
 */
public record RolloutPlan(List<Entry> phases, int mastersAtOnce, List<String> remarks, RequestMask mask) {
    private static final int MOST_NOTES = 10;

    /** One phase on one master. {@code preview} is the batch that has pinged for it, if any. */
    public record Entry(
            Phase phase, BatchKind kind, @Nullable Jid preview, Plan plan) {
        /** Whether the rollout could not get past it as things are. */
        public boolean wouldStop() {
            return plan.obstacle() != null
                    || (plan.order().isEmpty()
                            && !plan.passedOver()
                            && !plan.spec().onlyWatches()
                            && (plan.down().isEmpty() || plan.spec().controls().waitForDown() == null));
        }

        private Duration length() {
            return plan.passedOver()
                    ? Duration.ZERO
                    : requireNonNullElse(
                            plan.expectedTime(),
                            plan.spec().controls().monitoring().lastWait());
        }
    }

    /** From earlier runs, and from the watches after each phase. None with nothing to go by. */
    public @Nullable Duration expectedTime() {
        Map<Phase, Duration> lengths = phases.stream().collect(Collectors.toMap(Entry::phase, Entry::length));
        List<Phase> inOrder = lengths.keySet().stream()
                .sorted(Comparator.comparingInt(Phase::number))
                .toList();
        Duration length = new PhaseOrder(inOrder, mastersAtOnce).length(phase -> requireNonNull(lengths.get(phase)));
        return length.isZero() ? null : length;
    }

    /** What a person should know of the whole. Each phase has notes of its own. */
    public List<String> notes() {
        var notes = new ArrayList<>(remarks);
        phases.stream()
                .filter(Entry::wouldStop)
                .limit(MOST_NOTES)
                .forEach(one ->
                        notes.add("The rollout would stop at " + one.phase().title() + ". "
                                + requireNonNullElse(one.plan().obstacle(), "No minion would run there.")));
        List<Phase> changing = phases.stream()
                .filter(one -> one.kind() != BatchKind.ROLLBACK
                        && !one.phase().dryRun()
                        && !one.plan().passedOver())
                .map(Entry::phase)
                .toList();
        List<Phase> without =
                changing.stream().filter(phase -> !phase.hasRollback()).toList();
        if (!without.isEmpty()) {
            notes.add(
                    without.get(0).name() == null
                            ? "It has no rollback."
                            : "These phases have no rollback, and stay as they are if the rollout is rolled back: "
                                    + names(without.stream()) + ".");
        }
        if (changing.stream().anyMatch(Phase::rollsBack)) {
            notes.add((changing.stream().allMatch(Phase::rollsBack)
                            ? "A failure"
                            : "A failure in " + names(changing.stream().filter(Phase::rollsBack)))
                    + " rolls everything back, the last phase and master first.");
        }
        if (phases.stream()
                .anyMatch(one -> !one.phase().hasSubset() && !one.plan().down().isEmpty())) {
            notes.add("A minion that is down now takes part if it is back when its phase begins.");
        }
        long unknown = phases.stream()
                .filter(one ->
                        one.plan().expectedTime() == null && !one.plan().order().isEmpty())
                .count();
        if (unknown > 0) {
            notes.add("The expected time leaves out the jobs of " + unknown + " of its " + phases.size()
                    + " batches, which have no earlier run to go by.");
        }
        return notes;
    }

    private static String names(Stream<Phase> phases) {
        return phases.map(Phase::name).distinct().collect(Collectors.joining(", "));
    }
}
