package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.batch.spec.Order;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.submission.Previews;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the form shows of a preview, and what a start from it is bound to. */
public record ShownPlan(Plan plan, UnaryOperator<Step> mask) {
    /** Of a request that the viewer has just typed. */
    ShownPlan(Plan plan) {
        this(plan, UnaryOperator.identity());
    }

    ShownPlan(Previews.Preview preview) {
        this(preview.plan(), preview.mask()::over);
    }

    /** One value as Salt gets it. {@code name} is empty for a positional argument. */
    public record Argument(String name, String type, String value) {}

    /** Whether minions that are down now still get their chance: the batch starts later, lets late ones join, or is to wait for them. */
    public boolean takesLateMinions() {
        Instant start = plan.spec().controls().notBefore();
        return plan.spec().controls().subset() == null
                && (plan.spec().lateMinionsJoin()
                        || plan.spec().controls().waitForDown() != null
                        || (!plan.windows().isEmpty()
                                && plan.windows().get(0).start().isAfter(plan.madeAt()))
                        || (start != null && start.isAfter(plan.madeAt())));
    }

    public String aboutDownMinions() {
        return plan.spec().controls().waitForDown() == null
                ? "Those that are down now run too if they answer in time. No other minion does."
                : "Those that are down now get the job when they are back. No other minion does.";
    }

    public int most() {
        return plan.order().size() + (takesLateMinions() ? plan.down().size() : 0);
    }

    /** The request, limited to the minions that were shown. */
    BatchRequest boundRequest(BatchRequest request) {
        var bound = new LinkedHashMap<String, Object>();
        Stream<MinionId> shown = Stream.concat(plan.order().stream(), plan.down().stream());
        bound.put("limit_to", shown.map(MinionId::value).toList());
        if (!takesLateMinions() && !plan.down().isEmpty()) {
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
        return request.keptBy(Field.KeptBy.NONE, bound);
    }

    public List<Argument> argumentsOf(Step step) {
        Call call = mask.apply(step).call();
        return Stream.concat(
                        call.arg().stream().map(value -> argument("", value)),
                        call.kwarg().entrySet().stream().map(keyword -> argument(keyword.getKey(), keyword.getValue())))
                .toList();
    }

    public String expectationOf(Step step) {
        return Formats.json(mask.apply(step).expect());
    }

    private static Argument argument(String name, @Nullable Object value) {
        if (value instanceof String text) {
            return new Argument(name, "text", text);
        }
        String type = value == null
                ? "none"
                : value instanceof Number
                        ? "number"
                        : value instanceof Boolean ? "boolean" : value instanceof List ? "list" : "map";
        return new Argument(name, type, Formats.json(value));
    }

    public List<String> notes() {
        var notes = new ArrayList<>(plan.notes());
        if (plan.spec().controls().order() == Order.SHUFFLE
                && !plan.spec().controls().approval()) {
            notes.add("The order is drawn anew at the start.");
        }
        if (plan.spec().steps().stream()
                .flatMap(step -> step.call().arg().stream())
                .anyMatch(value -> value instanceof String text && SaltArguments.looksLikeKeyword(text))) {
            notes.add(
                    "A text begins with name=, so the minion may take it for a keyword argument. Give it under its keyword, such as cmd=NAME=value ./run.");
        }
        return notes;
    }
}
