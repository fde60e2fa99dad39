package dev.saltbatch.cli.common;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The service's answers as text. */
public final class Reports {
    private static final int BAR = 24;
    private static final int NAMES = 12;
    private static final List<String> COUNTED =
            List.of("succeeded", "failed", "timed_out", "down", "skipped", "running", "queued", "pinging");

    private static final Set<String> SHOWN_WITH_BATCH = Set.of("tgt", "name", "fun", "master");

    private static final String DETAILS =
            "name fun phase master window failures_left next_opening expected_end retry_of rollback_of template template_version schedule pause_id warning";

    private Reports() {}

    /** Such as {@code 3 succeeded, 1 timed out}. */
    public static String counts(JsonNode counts, List<String> states) {
        return states.stream()
                .filter(state -> counts.path(state).asInt() > 0)
                .map(state -> counts.get(state) + " " + state.replace('_', ' '))
                .collect(Collectors.joining(", "));
    }

    private static int ended(JsonNode batch) {
        return COUNTED.subList(0, 5).stream()
                .mapToInt(state -> batch.at("/counts/" + state).asInt())
                .sum();
    }

    public static String bar(JsonNode batch) {
        int all = batch.at("/counts/targeted").asInt();
        int filled = all == 0 ? 0 : BAR * ended(batch) / all;
        return "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + ended(batch) + "/" + all + " "
                + counts(batch.path("counts"), COUNTED) + "  " + Terminal.cell(batch.path("reason"));
    }

    public static String summary(JsonNode batch) {
        return summary("Batch " + batch.path("jid").asString(), batch, COUNTED);
    }

    /** The state of a batch or a rollout, with those of its counts, and its reason. */
    public static String summary(String title, JsonNode run, List<String> counted) {
        return (title + (run.path("dry_run").asBoolean() ? " (dry run, nothing is changed): " : ": ")
                        + stateAndCounts(run, counted) + ". " + Terminal.cell(run.path("reason")))
                .strip();
    }

    public static String stateAndCounts(JsonNode batch) {
        return stateAndCounts(batch, COUNTED);
    }

    public static String stateAndCounts(JsonNode run, List<String> counted) {
        String counts = counts(run.path("counts"), counted);
        return run.path("state").asString() + (counts.isEmpty() ? "" : " (" + counts + ")");
    }

    public static String row(JsonNode batch) {
        return row(batch.path("jid").asString(), batch.path("state").asString(), ended(batch), batch);
    }

    /** A line in the list of batches or of rollouts. */
    public static String row(String id, String state, int ended, JsonNode run) {
        return "%-20s  %-9s  %11s  %-12s  %-10s  %s%s on %s  %s"
                .formatted(
                        id,
                        state,
                        ended + "/" + run.at("/counts/targeted").asInt(),
                        Terminal.cell(run.path("created_by")),
                        run.has("masters")
                                ? names(run.get("masters")).replace(", ", ",")
                                : Terminal.cell(run.path("master")),
                        run.path("dry_run").asBoolean() ? "dry run of " : "",
                        Terminal.cell(run.path("fun")),
                        target(run),
                        Terminal.cell(run.path("name")))
                .strip();
    }

    public static String field(String label, Object value) {
        return "%-14s %s".formatted(label, value);
    }

    /** To the second. */
    public static String time(JsonNode time) {
        return time.asString().replaceFirst("\\.\\d+", "");
    }

    private static String target(JsonNode batch) {
        if (batch.at("/phases/0").hasNonNull("name")) {
            return "the targets of its phases";
        }
        JsonNode tgt = batch.path("tgt");
        return tgt.isArray() && tgt.size() > 3
                ? tgt.size() + " listed minions"
                : tgt.isArray() ? names(tgt) : Terminal.cell(tgt);
    }

    public static String details(JsonNode batch, JsonNode request, JsonNode history) {
        var lines = new ArrayList<>(List.of(summary(batch), field("target", target(batch))));
        for (String field : DETAILS.split(" ", -1)) {
            if (batch.hasNonNull(field)) {
                lines.add(field(field.replace('_', ' '), Terminal.cell(batch.get(field))));
            }
        }
        batch.path("gates").forEach(gate -> lines.add(gate(gate)));
        if (batch.path("stages").asInt() > 1) {
            lines.add("%-14s %s of %s".formatted("stage", batch.get("stage"), batch.get("stages")));
        }
        request.forEachEntry((field, value) -> {
            if (field.matches("steps|rescue|always|rollback")) {
                value.forEach(step -> lines.add(field(field.replace("steps", "step"), step)));
            } else if (!SHOWN_WITH_BATCH.contains(field)) {
                lines.add(field(field, value));
            }
        });
        history.forEach(line -> lines.add(time(line.path("at")) + "  " + historyLine(line)));
        return String.join("\n", lines);
    }

    public static String historyLine(JsonNode line) {
        String by = line.hasNonNull("by") ? " (" + Terminal.cell(line.get("by")) + ")" : "";
        String comment =
                line.hasNonNull("comment") ? (by.isEmpty() ? " " : ": ") + Terminal.cell(line.get("comment")) : "";
        return Terminal.cell(line.path("text")) + by + comment;
    }

    static String minion(JsonNode minion) {
        String executor = minion.hasNonNull("run_on") ? " (on " + Terminal.cell(minion.get("run_on")) + ")" : "";
        return (Terminal.cell(minion.path("id")) + executor + ": " + outcome(minion)).strip();
    }

    private static String outcome(JsonNode run) {
        return (run.path("state").asString().replace('_', ' ') + "  " + Terminal.cell(run.path("reason"))).strip();
    }

    public static String plan(JsonNode plan) {
        return plan.path("phases").isEmpty() ? planOfBatch(plan) : planOfPhases(plan);
    }

    private static String planOfPhases(JsonNode plan) {
        var lines = new ArrayList<String>();
        for (JsonNode phase : plan.path("phases")) {
            String kind = phase.path("kind").asString();
            lines.add(
                    (phase.hasNonNull("name") ? "Phase " + Terminal.cell(phase.get("name")) + " on master " : "Master ")
                            + Terminal.cell(phase.path("master"))
                            + (kind.equals("first") ? "" : ", " + kind) + ": " + Terminal.cell(phase.path("fun"))
                            + (phase.path("approval").asBoolean() ? ". It waits for an approval of its own." : ""));
            lines.add(planOfBatch(phase).indent(2).stripTrailing());
        }
        if (plan.hasNonNull("expected_seconds")) {
            lines.add("All of it should take about "
                    + Math.round(plan.get("expected_seconds").asDouble()) + " s.");
        }
        plan.path("notes").forEach(note -> lines.add(Terminal.cell(note)));
        return String.join("\n", lines);
    }

    private static String planOfBatch(JsonNode plan) {
        var lines = new ArrayList<>(
                List.of("Would run on " + plan.path("order").size() + ": " + names(plan.path("order"))));
        int number = 0;
        for (JsonNode stage : plan.path("stages")) {
            lines.add("Stage " + ++number + ", window " + stage.get("window") + ": " + names(stage.path("minions")));
        }
        for (JsonNode group : plan.path("groups")) {
            String name = group.hasNonNull("name") ? Terminal.cell(group.get("name")) : "(no grain)";
            lines.add("Group " + name + ": " + names(group.path("minions")));
        }
        Map.of("down", "Down: ", "outside_subset", "Outside the subset: ").forEach((field, label) -> {
            if (!plan.path(field).isEmpty()) {
                lines.add(label + names(plan.get(field)));
            }
        });
        plan.path("minion_steps").valueStream().limit(NAMES).forEach(minion -> {
            lines.add("Steps of " + Terminal.cell(minion.path("id")) + ":");
            for (JsonNode step : minion.path("steps")) {
                String when = step.path("conditional").asBoolean() ? ", if its condition allows" : "";
                lines.add(("    " + step(step) + when + "  " + Terminal.cell(step.path("arguments"))).stripTrailing());
            }
        });
        if (plan.hasNonNull("expected_seconds")) {
            lines.add("Expected to take about "
                    + Math.round(plan.get("expected_seconds").asDouble()) + " s.");
        }
        if (!plan.path("windows").isEmpty()) {
            String needed = "\nIt needs about " + plan.get("windows_needed") + " of them.";
            lines.add(windows(plan.get("windows")) + (plan.hasNonNull("windows_needed") ? needed : ""));
        }
        plan.path("gates").forEach(gate -> lines.add(gate(gate)));
        plan.path("notes").forEach(note -> lines.add(note.asString()));
        return String.join("\n", lines);
    }

    public static String names(JsonNode names) {
        return names(names, names.size());
    }

    /** The first few of {@code count} names. */
    public static String names(JsonNode names, int count) {
        String first = names.valueStream().limit(NAMES).map(Terminal::cell).collect(Collectors.joining(", "));
        return count == 0 ? "none" : first + (count > NAMES ? " and " + (count - NAMES) + " more" : "");
    }

    public static String master(JsonNode master) {
        return Terminal.cell(master.path("name"))
                + (master.path("connected").asBoolean()
                        ? ": connected by " + master.path("stream").asString("its stream") + ", run by "
                                + Terminal.cell(master.path("owner"))
                        : ": not connected. " + Terminal.cell(master.path("problem")))
                + peers(master.path("peers"))
                + (master.hasNonNull("freeze")
                        ? "\n  Frozen by " + Terminal.cell(master.at("/freeze/by")) + ": "
                                + Terminal.cell(master.at("/freeze/comment"))
                        : "");
    }

    private static String peers(JsonNode peers) {
        return peers.size() < 2
                ? ""
                : peers.valueStream()
                        .map(peer -> "\n  Peer " + Terminal.cell(peer.path("name"))
                                + (peer.path("connected").asBoolean()
                                        ? ": connected by " + Terminal.cell(peer.path("stream"))
                                        : ": away. " + Terminal.cell(peer.path("problem"))))
                        .collect(Collectors.joining());
    }

    /** Such as {@code rescue 1, undrain (cmd.run) on lb-01}. */
    public static String step(JsonNode step) {
        String fun = Terminal.cell(step.path("fun"));
        String kind = step.path("kind").asString("job");
        String number = step.path("part").asString().replace("steps", "step") + " " + step.path("step");
        String place = kind.equals("check") ? kind : kind.equals("job") ? number : number + " " + kind;
        return place + ", " + (step.hasNonNull("name") ? Terminal.cell(step.get("name")) + " (" + fun + ")" : fun)
                + (step.hasNonNull("run_on") ? " on " + Terminal.cell(step.get("run_on")) : "");
    }

    public static String attempts(JsonNode minion, Output output) {
        return minion.path("attempts")
                .valueStream()
                .map(attempt -> step(attempt)
                        + (attempt.path("attempt").asInt() > 1 ? ", attempt " + attempt.get("attempt") : "") + ": "
                        + outcome(attempt)
                        + output.returnBelow(attempt))
                .collect(Collectors.joining("\n", minion(minion) + "\n", ""));
    }

    public static String windows(JsonNode windows) {
        var lines = windows.valueStream()
                .map(one -> "Window from " + one.path("start").asString() + " to "
                        + one.path("end").asString());
        return windows.isEmpty() ? "No window in the coming year." : lines.collect(Collectors.joining("\n"));
    }

    private static String gate(JsonNode gate) {
        return "Gate " + Terminal.cell(gate.path("query")) + " on " + Terminal.cell(gate.path("monitor")) + ": "
                + gate.path("verdict").asString() + " at "
                + time(gate.path("at")) + ". " + Terminal.cell(gate.path("text"));
    }
}
