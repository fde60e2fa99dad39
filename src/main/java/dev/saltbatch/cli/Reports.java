package dev.saltbatch.cli;

import dev.saltbatch.salt.format.Highstate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The service's answers as text. */
final class Reports {
    private static final int BAR = 24;
    private static final int NAMES = 12;
    private static final List<String> COUNTED =
            List.of("succeeded", "failed", "timed_out", "down", "skipped", "running", "queued", "pinging");

    private Reports() {}

    static String counts(JsonNode batch) {
        return COUNTED.stream()
                .filter(state -> batch.at("/counts/" + state).asInt() > 0)
                .map(state -> batch.at("/counts/" + state).asInt() + " " + state.replace('_', ' '))
                .collect(Collectors.joining(", "));
    }

    private static int ended(JsonNode batch) {
        return COUNTED.subList(0, 5).stream()
                .mapToInt(state -> batch.at("/counts/" + state).asInt())
                .sum();
    }

    static String bar(JsonNode batch) {
        int all = batch.at("/counts/targeted").asInt();
        int filled = all == 0 ? 0 : BAR * ended(batch) / all;
        return "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + ended(batch) + "/" + all + " "
                + counts(batch) + "  " + Terminal.cell(batch.path("reason"));
    }

    static String summary(JsonNode batch) {
        String counts = counts(batch);
        return ("Batch " + batch.path("jid").asString() + ": "
                        + batch.path("state").asString() + (counts.isEmpty() ? "." : " (" + counts + ").") + " "
                        + Terminal.cell(batch.path("reason")))
                .strip();
    }

    static String row(JsonNode batch) {
        return "%-20s  %-9s  %11s  %s on %s  %s"
                .formatted(
                        batch.path("jid").asString(),
                        batch.path("state").asString(),
                        ended(batch) + "/" + batch.at("/counts/targeted").asInt(),
                        Terminal.cell(batch.path("fun")),
                        target(batch),
                        Terminal.cell(batch.path("name")))
                .strip();
    }

    private static String target(JsonNode batch) {
        JsonNode tgt = batch.path("tgt");
        return tgt.isArray() && tgt.size() > 3
                ? tgt.size() + " listed minions"
                : tgt.isArray() ? names(tgt) : Terminal.cell(tgt);
    }

    static String details(JsonNode batch, JsonNode history) {
        var lines = new ArrayList<>(List.of(summary(batch), "%-14s %s".formatted("target", target(batch))));
        for (String field :
                List.of("name", "fun", "master", "window", "failures_left", "expected_end", "retry_of", "warning")) {
            if (batch.hasNonNull(field)) {
                lines.add("%-14s %s".formatted(field.replace('_', ' '), Terminal.cell(batch.get(field))));
            }
        }
        if (batch.path("stages").asInt() > 1) {
            lines.add("%-14s %s of %s".formatted("stage", batch.get("stage"), batch.get("stages")));
        }
        history.forEach(
                line -> lines.add(line.path("at").asString().replaceFirst("\\.\\d+", "") + "  " + historyLine(line)));
        return String.join("\n", lines);
    }

    static String historyLine(JsonNode line) {
        return Terminal.cell(line.path("text"))
                + (line.hasNonNull("by") ? " (" + Terminal.cell(line.get("by")) + ")" : "");
    }

    static String minion(JsonNode minion) {
        return (Terminal.cell(minion.path("id")) + ": "
                        + minion.path("state").asString().replace('_', ' ') + "  "
                        + Terminal.cell(minion.path("reason")))
                .strip();
    }

    static String result(JsonNode minion) {
        return minion.has("return")
                ? minion(minion) + "\n"
                        + Highstate.text(JsonMapper.shared().convertValue(minion.get("return"), Object.class))
                                .indent(4)
                                .stripTrailing()
                : minion(minion);
    }

    static String plan(JsonNode plan) {
        var lines = new ArrayList<>(
                List.of("Would run on " + plan.path("order").size() + ": " + names(plan.path("order"))));
        int number = 0;
        for (JsonNode stage : plan.path("stages")) {
            lines.add("Stage " + ++number + ", window " + stage.get("window") + ": " + names(stage.path("minions")));
        }
        plan.path("groups")
                .forEach(group -> lines.add(
                        "Group " + (group.hasNonNull("name") ? Terminal.cell(group.get("name")) : "(no grain)") + ": "
                                + names(group.path("minions"))));
        Map.of("down", "Down: ", "outside_subset", "Outside the subset: ").forEach((field, label) -> {
            if (!plan.path(field).isEmpty()) {
                lines.add(label + names(plan.get(field)));
            }
        });
        if (plan.hasNonNull("expected_seconds")) {
            lines.add("Expected to take about "
                    + Math.round(plan.get("expected_seconds").asDouble()) + " s.");
        }
        plan.path("notes").forEach(note -> lines.add(note.asString()));
        return String.join("\n", lines);
    }

    private static String names(JsonNode names) {
        String first = names.valueStream().limit(NAMES).map(Terminal::cell).collect(Collectors.joining(", "));
        return names.isEmpty()
                ? "none"
                : first + (names.size() > NAMES ? " and " + (names.size() - NAMES) + " more" : "");
    }
}
