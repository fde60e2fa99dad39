package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Output;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import dev.saltbatch.salt.format.Highstate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A batch's summary as text. */
final class SummaryReport {
    private SummaryReport() {}

    static String text(JsonNode batch, JsonNode summary, Output output) {
        var lines = new ArrayList<>(List.of(Reports.summary(batch)));
        for (JsonNode step : summary.path("steps")) {
            String counts = Reports.counts(step, List.of("running", "succeeded", "passed_over", "failed", "timed_out"));
            lines.add("  " + Reports.step(step) + ": " + (counts.isEmpty() ? "nobody" : counts));
        }
        for (JsonNode group : summary.path("results")) {
            boolean statesSayIt = !summary.path("states").isEmpty()
                    && Highstate.of(JsonMapper.shared().convertValue(group.get("return"), Object.class))
                            .isPresent();
            lines.add("\n" + heading(group) + (statesSayIt ? causeBelow(group) : output.returnBelow(group))
                    + (group.path("return_too_large").asBoolean()
                            ? "\n    The return is too large for a summary; saltbatch show prints it."
                            : ""));
        }
        for (JsonNode state : summary.path("states")) {
            lines.add("\n" + state.path("outcome").asString().replace('_', ' ') + ": " + Terminal.cell(state.path("id"))
                    + (state.hasNonNull("sls") ? " in " + Terminal.cell(state.get("sls")) : "") + " on "
                    + minions(state));
            Stream.of("comment", "stderr")
                    .map(field -> state.path(field).asString(""))
                    .filter(text -> !text.isBlank())
                    .forEach(text -> lines.add(text.indent(4).stripTrailing()));
        }
        if (summary.path("truncated").asBoolean()) {
            lines.add("\nThese are the first of " + summary.get("results_total") + " results and "
                    + summary.get("states_total") + " states. saltbatch summary --limit shows more.");
        }
        return String.join("\n", lines);
    }

    /** One entry for each cause, for the end of a run. */
    static List<String> failures(JsonNode summary) {
        return summary.path("results")
                .valueStream()
                .filter(group -> group.path("state").asString().matches("failed|timed_out"))
                .map(group -> heading(group) + causeBelow(group))
                .toList();
    }

    private static String heading(JsonNode group) {
        return group.path("state").asString().replace('_', ' ')
                + (group.path("rescued").asBoolean() ? " and rescued: " : ": ")
                + minions(group)
                + (group.hasNonNull("reason") ? "\n    " + Terminal.cell(group.get("reason")) : "");
    }

    private static String causeBelow(JsonNode group) {
        return group.path("cause").asString("").isBlank() ? "" : "\n    " + Terminal.cell(group.get("cause"));
    }

    private static String minions(JsonNode group) {
        int count = group.path("count").asInt();
        String names = Reports.names(group.path("minions"), count);
        return String.format(Locale.ROOT, "%,d %s (%s)", count, count == 1 ? "minion" : "minions", names);
    }
}
