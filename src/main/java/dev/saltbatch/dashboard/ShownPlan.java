package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.time.Window;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.submission.Previews;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a page shows of a preview, and what a start from it is bound to.
 *
 * @param submitted of a batch that waits for approval
 * @param late those that are down now, and still get the job if they come back
 */
public record ShownPlan(
        Plan plan,
        UnaryOperator<Step> mask,
        List<MinionId> late,
        @Nullable BatchStatus submitted,
        boolean isPhase) {
    /** Of a request that the viewer has just typed. Those that are down stay so, unless the batch starts later, lets late ones join, or is to wait for them. */
    ShownPlan(Plan plan, UnaryOperator<Step> mask) {
        this(plan, mask, lateOnes(plan, startsLater(plan)), null, false);
    }

    ShownPlan(Plan plan) {
        this(plan, UnaryOperator.identity());
    }

    /** Of a batch that waits for approval. Until it has begun, it takes the answers to its pings. */
    public static ShownPlan ofWaiting(Previews.Preview preview, BatchView batch) {
        return new ShownPlan(
                preview.plan(),
                preview.mask()::over,
                lateOnes(preview.plan(), batch.status().startedAt() == null),
                batch.status(),
                batch.phaseNumber() != null);
    }

    /** Of a phase, which pings anew when its turn comes. */
    static ShownPlan ofPhase(Plan plan, UnaryOperator<Step> mask) {
        return new ShownPlan(plan, mask, lateOnes(plan, true), null, true);
    }

    private static boolean startsLater(Plan plan) {
        return Stream.concat(
                        Stream.ofNullable(plan.spec().controls().notBefore()),
                        plan.windows().stream().limit(1).map(Window::start))
                .anyMatch(plan.madeAt()::isBefore);
    }

    private static List<MinionId> lateOnes(Plan plan, boolean pingsAgain) {
        BatchSpec spec = plan.spec();
        boolean waits = spec.controls().waitForDown() != null;
        if (spec.controls().subset() != null || !(pingsAgain || waits || spec.lateMinionsJoin())) {
            return List.of();
        }
        var never = new HashSet<>(plan.notInTarget());
        if (!waits && spec.countAsDown() != null) {
            never.addAll(spec.countAsDown());
        }
        return plan.down().stream().filter(minion -> !never.contains(minion)).toList();
    }

    /** Who runs beside those that are up. */
    public String aboutOthers() {
        if (late.isEmpty()) {
            return "No other minion runs, even if it comes back first.";
        }
        Controls controls = plan.spec().controls();
        String when = controls.waitForDown() != null
                ? "within " + Formats.duration(controls.waitForDown()) + " of the batch's end"
                : plan.spec().lateMinionsJoin()
                        ? "in time to answer the batch's ping before it ends"
                        : "for the ping at the batch's start";
        return "Of those that are down now, " + Formats.minions(late.size()) + " will run too if back " + when
                + ". No other minion runs.";
    }

    /** The plan has only the stages that are left. */
    public int firstStage() {
        return submitted == null ? 1 : submitted.checkpoint().stage().number();
    }

    public int most() {
        return plan.order().size() + late.size();
    }

    public ShownSteps steps() {
        ShownSteps steps = ShownSteps.of(plan.spec(), mask);
        return isPhase ? steps.inPhase() : steps;
    }

    /** The request, limited to the minions that were shown. */
    BatchRequest boundRequest(BatchRequest request) {
        return request.keptBy(Field.KeptBy.NONE, bounds());
    }

    /** The fields that do that. */
    Map<String, @Nullable Object> bounds() {
        var bound = new LinkedHashMap<String, @Nullable Object>();
        Stream<MinionId> shown = Stream.concat(plan.order().stream(), plan.down().stream());
        bound.put("limit_to", shown.map(MinionId::value).toList());
        if (late.isEmpty() && !plan.down().isEmpty()) {
            bound.put("count_as_down", plan.down().stream().map(MinionId::value).toList());
        }
        if (plan.spec().controls().subset() != null) {
            bound.put("subset", plan.order().size());
            int targeted = plan.order().size()
                    + plan.down().size()
                    + plan.outsideSubset().size();
            Optional.ofNullable(plan.spec().controls().maxDown())
                    .ifPresent(most -> bound.put("max_down", most.outOf(targeted)));
        }
        return bound;
    }

    public List<String> notes() {
        var notes = new ArrayList<>(plan.notes());
        if (plan.spec().controls().order() == Order.SHUFFLE && submitted == null) {
            notes.add("The order is drawn anew at the start, so each stage may get other minions than are shown here.");
        }
        return notes;
    }
}
