package dev.saltbatch.request;

import static dev.saltbatch.request.Param.FIXED;
import static dev.saltbatch.request.Param.QUERY;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Placeholders;
import jakarta.validation.constraints.NotNull;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One of {@code gates}: a query with its bounds, or matchers for alerts. */
record GateRequest(
        Fields sent,
        @NotNull(message = NO_MONITOR) @Field(param = FIXED) String monitor,
        @Field(param = QUERY) Value query,
        @Field(param = QUERY) @Restricts @Nullable Double min,
        @Field(param = QUERY) @Restricts @Nullable Double max,
        @Field(param = QUERY) @Nullable NoData noData,
        @Field(param = QUERY) boolean empty,
        @Field(param = QUERY) @Nullable List<LabelMatcher> matchers) {
    static final String NO_MONITOR = "is missing. Give a name from saltbatch.monitors.";
    static final String EXAMPLE = "severity=\"critical\"";
    private static final int MOST_MATCHERS = 20;
    private static final int LONGEST_QUERY = 2000;
    private static final int LONGEST_MATCHER = 500;

    enum NoData {
        UNKNOWN,
        PASS
    }

    Gate resolve(boolean needsWholeAnswer) {
        if (matchers != null) {
            sent.refuse("does not go with matchers. Make a gate of each.", "query", "min", "max", "no_data", "empty");
            refusePlaceholders(sent.get("matchers"));
            return new Gate(monitor, null, null, null, false, matchers, false, needsWholeAnswer);
        }
        refusePlaceholders(query);
        if (!(query.json() instanceof String text)
                || text.isBlank()
                || text.length() > LONGEST_QUERY
                || !Text.isStorable(text)) {
            throw query.bad(
                    "give a PromQL query of at most " + LONGEST_QUERY + " characters, or matchers for Alertmanager.");
        }
        if (empty) {
            sent.refuse(
                    "does not go with empty, which passes only if there is no series. Leave one out.",
                    "min",
                    "max",
                    "no_data");
        } else if (min == null && max == null) {
            throw sent.bad(
                    "max",
                    "is missing, so the gate could not fail. Give max, min or both; or, for the query of an alert rule, empty: true.");
        }
        if (min != null && max != null && min > max) {
            throw sent.bad("min", "is above max, so the gate could not pass.");
        }
        return new Gate(monitor, text.strip(), min, max, noData == NoData.PASS, List.of(), empty, needsWholeAnswer);
    }

    private static void refusePlaceholders(Value value) {
        if (Placeholders.in(value.json()).anyMatch(name -> name.startsWith("minion."))) {
            throw value.bad("a gate is for the whole batch, and ${minion...} is not replaced in it.");
        }
    }

    static List<LabelMatcher> matchers(Value given) {
        if (given.list().isEmpty() || given.list().size() > MOST_MATCHERS) {
            throw given.bad("give a list of 1 to " + MOST_MATCHERS + ", such as ['" + EXAMPLE + "'].");
        }
        var matchers = new ArrayList<LabelMatcher>();
        for (Object item : given.list()) {
            String text = textOf(item);
            List<LabelMatcher> read =
                    text.length() <= LONGEST_MATCHER && Text.isStorable(text) ? LabelMatcher.parse(text) : List.of();
            if (read.isEmpty()) {
                throw given.bad(
                        BadRequest.show(item) + " is no matcher. Give a label with its value in double quotes, such as "
                                + EXAMPLE + ", or several as '{" + EXAMPLE + ", team=\"db\"}'.");
            }
            matchers.addAll(read);
        }
        if (matchers.size() > MOST_MATCHERS) {
            throw given.bad("give at most " + MOST_MATCHERS + ".");
        }
        return matchers;
    }

    /** Without quotes around it, YAML reads {@code {a="b", c="d"}} as a map of keys without values. It also cuts a value at a comma, which cannot be undone. */
    private static String textOf(@Nullable Object item) {
        if (item instanceof Map<?, ?> pasted
                && pasted.values().stream().allMatch(Objects::isNull)
                && pasted.keySet().stream()
                        .noneMatch(
                                key -> LabelMatcher.parse(String.valueOf(key)).isEmpty())) {
            return pasted.keySet().stream().map(String::valueOf).collect(Collectors.joining(", "));
        }
        return item instanceof String text ? text : "";
    }
}
