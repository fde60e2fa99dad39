package dev.saltbatch.request;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.spec.Placeholders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads {@code gates}, {@code stage_wait} and {@code silence}. */
final class MonitoringReader {
    static final List<String> FIELDS = List.of("gates", "gate_interval", "gate_timeout", "stage_wait", "silence");
    private static final int MOST = 20;
    private static final int LONGEST_QUERY = 2000;
    private static final int LONGEST_MATCHER = 500;
    private static final Duration LONGEST_INTERVAL = Duration.ofHours(1);

    private MonitoringReader() {}

    static @Nullable Monitoring read(Fields request, int rules) {
        if (FIELDS.stream().noneMatch(request::has)) {
            return null;
        }
        List<Gate> gates = gates(request, rules != BatchSpec.FIRST_RULES);
        for (String field : List.of("gate_interval", "gate_timeout")) {
            if (gates.isEmpty() && request.has(field)) {
                throw request.bad(field, "has no effect without gates. Give those too.");
            }
        }

        Duration interval = request.duration("gate_interval").orElse(Monitoring.NONE.interval());
        if (interval.toMillis() < 100 || interval.compareTo(LONGEST_INTERVAL) > 0) {
            throw request.badValue("gate_interval", "will not do. Give 0.1 to 3600 seconds.");
        }
        return new Monitoring(
                gates,
                interval,
                request.duration("gate_timeout").orElse(Monitoring.NONE.timeout()),
                request.duration("stage_wait").orElse(Duration.ZERO),
                silence(request));
    }

    private static List<Gate> gates(Fields request, boolean needsWholeAnswer) {
        if (!(requireNonNullElse(request.get("gates"), List.of()) instanceof List<?> items)
                || items.size() > MOST
                || !items.stream().allMatch(Map.class::isInstance)) {
            throw request.bad(
                    "gates", "give a list of at most " + MOST + " objects, each with monitor, and query or matchers.");
        }
        return IntStream.range(0, items.size())
                .mapToObj(at -> gate((Map<?, ?>) items.get(at), "gates[" + at + "].", needsWholeAnswer))
                .toList();
    }

    private static Gate gate(Map<?, ?> given, String path, boolean needsWholeAnswer) {
        var gate = new Fields(given, List.of("monitor", "query", "min", "max", "no_data", "empty", "matchers"), path);
        if (gate.has("matchers")) {
            refuseAny(
                    gate,
                    List.of("query", "min", "max", "no_data", "empty"),
                    "does not go with matchers. Make a gate of each.");
            return new Gate(
                    monitor(gate),
                    null,
                    null,
                    null,
                    false,
                    matchers(withoutPlaceholders(gate, "matchers")),
                    false,
                    needsWholeAnswer);
        }
        if (!(withoutPlaceholders(gate, "query").get("query") instanceof String query)
                || query.isBlank()
                || query.length() > LONGEST_QUERY
                || !Text.isStorable(query)) {
            throw gate.bad(
                    "query",
                    "give a PromQL query of at most " + LONGEST_QUERY + " characters, or matchers for Alertmanager.");
        }
        boolean empty = gate.flag("empty", false);
        if (empty) {
            refuseAny(
                    gate,
                    List.of("min", "max", "no_data"),
                    "does not go with empty, which passes only if there is no series. Leave one out.");
        }
        Double min = gate.decimal("min");
        Double max = gate.decimal("max");
        if (min == null && max == null && !empty) {
            throw gate.bad(
                    "max",
                    "is missing, so the gate could not fail. Give max, min or both; or, for the query of an alert rule, empty: true.");
        }
        if (min != null && max != null && min > max) {
            throw gate.bad("min", "is above max, so the gate could not pass.");
        }
        return new Gate(
                monitor(gate),
                query.strip(),
                min,
                max,
                gate.choice("no_data", "unknown", List.of("unknown", "pass")).equals("pass"),
                List.of(),
                empty,
                needsWholeAnswer);
    }

    private static void refuseAny(Fields gate, List<String> fields, String problem) {
        fields.stream().filter(gate::has).findFirst().ifPresent(field -> {
            throw gate.bad(field, problem);
        });
    }

    private static Fields withoutPlaceholders(Fields gate, String field) {
        if (Placeholders.in(gate.get(field)).anyMatch(name -> name.startsWith("minion."))) {
            throw gate.bad(field, "a gate is for the whole batch, and ${minion...} is not replaced in it.");
        }
        return gate;
    }

    private static Monitoring.@Nullable Silence silence(Fields request) {
        if (!request.has("silence")) {
            return null;
        }
        var silence = new Fields(request.object("silence"), List.of("monitor", "matchers"), "silence.");
        PlaceholderReader.requireKnown(silence, "matchers");
        return new Monitoring.Silence(monitor(silence), matchers(silence));
    }

    private static String monitor(Fields fields) {
        String name = fields.text("monitor");
        if (name == null) {
            throw fields.bad("monitor", "is missing. Give a name from saltbatch.monitors.");
        }
        return name;
    }

    private static List<LabelMatcher> matchers(Fields fields) {
        String example = "severity=\"critical\"";
        Object given = fields.required("matchers", "Give a list such as ['" + example + "'].");
        List<?> texts = given instanceof List<?> list ? list : List.of(given);
        if (texts.isEmpty() || texts.size() > MOST) {
            throw fields.bad("matchers", "give a list of 1 to " + MOST + ", such as ['" + example + "'].");
        }
        var matchers = new ArrayList<LabelMatcher>();
        for (Object item : texts) {
            String text = textOf(item);
            List<LabelMatcher> read =
                    text.length() <= LONGEST_MATCHER && Text.isStorable(text) ? LabelMatcher.parse(text) : List.of();
            if (read.isEmpty()) {
                throw fields.bad(
                        "matchers",
                        BadRequest.show(item) + " is no matcher. Give a label with its value in double quotes, such as "
                                + example + ", or several as '{" + example + ", team=\"db\"}'.");
            }
            matchers.addAll(read);
        }
        if (matchers.size() > MOST) {
            throw fields.bad("matchers", "give at most " + MOST + ".");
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
