package dev.saltbatch.salt.format;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A state run's return, in the layout of Salt's own output, with the failures first. */
public record Highstate(List<State> states) {
    /** One state. {@code result} is null for a change that {@code test=True} held back. */
    public record State(
            String sls,
            String id,
            String function,
            String name,
            @Nullable Boolean result,
            String comment,
            String duration,
            String changes,
            String stderr) {
        /** Whether it did not run at all, because a state that it requires failed. */
        public boolean failedByRequisite() {
            return failed() && comment.startsWith("One or more requisite failed");
        }

        /** As a summary has it; {@code unchanged} is not listed there. */
        public String outcome() {
            return result == null ? "would_change" : !result ? "failed" : changes.isEmpty() ? "unchanged" : "changed";
        }

        /** As Salt's {@code terse} output. */
        public String oneLine() {
            return "  Name: " + name + " - Function: " + function + " - Result: "
                    + (result == null ? "Differs" : !result ? "Failed" : changes.isEmpty() ? "Clean" : "Changed")
                    + (duration.isEmpty() ? "" : " - Duration: " + duration) + "\n";
        }

        public boolean failed() {
            return Objects.equals(result, false);
        }

        public String resultWord() {
            return result == null ? "None" : result ? "True" : "False";
        }

        public String text() {
            return line("ID", id)
                    + line("Function", function)
                    + (name.equals(id) ? "" : line("Name", name))
                    + line("Result", resultWord())
                    + line("Comment", comment)
                    + line("Duration", duration)
                    + line("Changes", changes);
        }

        public String block() {
            return "----------\n" + text();
        }

        private static String line(String label, String value) {
            return value.isEmpty() ? "" : "%10s: %s\n".formatted(label, value.replace("\n", "\n" + " ".repeat(12)));
        }
    }

    private record Numbered(double number, State state) {}

    /** Empty if the value is not a state run's. */
    public static Optional<Highstate> of(@Nullable Object value) {
        if (!(value instanceof Map<?, ?> byKey) || byKey.isEmpty()) {
            return Optional.empty();
        }
        var states = new ArrayList<Numbered>();
        for (var entry : byKey.entrySet()) {
            String[] key = String.valueOf(entry.getKey()).split("_\\|-", -1); // module, id, name, function
            if (key.length < 4 || !(entry.getValue() instanceof Map<?, ?> fields)) {
                return Optional.empty();
            }
            Map<?, ?> changes = fields.get("changes") instanceof Map<?, ?> map ? map : Map.of();
            var state = new State(
                    Objects.toString(fields.get("__sls__"), ""),
                    key[1],
                    key[0] + "." + key[key.length - 1],
                    key[2],
                    fields.get("result") instanceof Boolean result ? result : null,
                    nested(requireNonNullElse(fields.get("comment"), "")),
                    fields.get("duration") instanceof Number millis ? nested(millis) + " ms" : "",
                    changes.isEmpty() ? "" : nested(changes),
                    changes.get("stderr") instanceof String stderr ? Text.plain(stderr) : "");
            states.add(
                    new Numbered(fields.get("__run_num__") instanceof Number number ? number.doubleValue() : 0, state));
        }
        states.sort(Comparator.<Numbered, Boolean>comparing(one -> !one.state().failed())
                .thenComparingDouble(Numbered::number));
        return Optional.of(new Highstate(states.stream().map(Numbered::state).toList()));
    }

    public String summary() {
        Map<String, Long> counts =
                states.stream().collect(Collectors.groupingBy(State::outcome, Collectors.counting()));
        long failed = counts.getOrDefault("failed", 0L);
        long heldBack = counts.getOrDefault("would_change", 0L);
        return "Succeeded: " + (states.size() - failed - heldBack) + " (changed=" + counts.getOrDefault("changed", 0L)
                + ")" + (heldBack == 0 ? "" : "  Would change: " + heldBack) + "  Failed: " + failed;
    }

    /** Any return, as text for people. */
    public static String text(@Nullable Object value) {
        return text(value, State::block);
    }

    /** The same, with each state of a state run laid out by {@code layout}. */
    public static String text(@Nullable Object value, Function<State, String> layout) {
        return of(value)
                .map(run -> run.states().stream().map(layout).collect(Collectors.joining()) + "\n" + run.summary())
                .orElseGet(() -> nested(value));
    }

    /** The one line of a failed return that says most: a failed state's comment, or an output's last line. */
    static String cause(@Nullable Object value) {
        Optional<State> failed = of(value).map(run -> run.states().get(0)).filter(State::failed);
        if (failed.isPresent()) {
            State state = failed.get();
            return state.id() + ": "
                    + (state.stderr().isBlank() ? firstLine(state.comment()) : lastLine(state.stderr()));
        }
        if (value instanceof List<?> errors && !errors.isEmpty()) {
            return firstLine(nested(errors.get(0)));
        }
        Object output = value instanceof Map<?, ?> parts ? parts.get("stderr") : value;
        return output instanceof String text ? lastLine(Text.plain(text)) : "";
    }

    private static String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }

    private static String lastLine(String text) {
        return text.strip().lines().reduce("", (earlier, later) -> later);
    }

    private static String nested(@Nullable Object value) {
        if (value instanceof Map<?, ?> map && !map.isEmpty()) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + ":\n"
                            + nested(entry.getValue()).indent(4).stripTrailing())
                    .collect(Collectors.joining("\n"));
        }
        if (value instanceof List<?> list && !list.isEmpty()) {
            return list.stream()
                    .map(item -> "- " + nested(item).replace("\n", "\n  "))
                    .collect(Collectors.joining("\n"));
        }
        return value instanceof Number number ? Shape.written(number) : Text.plain(String.valueOf(value));
    }
}
