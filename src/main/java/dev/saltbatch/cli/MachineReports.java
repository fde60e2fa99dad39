package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Machines and their runs as text. */
final class MachineReports {
    private MachineReports() {}

    static String list(JsonNode machines) {
        if (machines.isEmpty()) {
            return "No machines.";
        }
        String columns = "%-" + width(machines, "id") + "s  %-" + width(machines, "master") + "s  %-20s  %s";
        Stream<String> rows = machines.valueStream()
                .map(machine -> columns.formatted(
                        Terminal.cell(machine.path("id")),
                        Terminal.cell(machine.path("master")),
                        machine.hasNonNull("last_success") ? Reports.time(machine.at("/last_success/at")) : "none",
                        machine.hasNonNull("last_run") ? heading(machine.get("last_run")) : "none"));
        return Stream.concat(Stream.of(columns.formatted("minion", "master", "last success", "last run")), rows)
                .collect(Collectors.joining("\n"));
    }

    private static int width(JsonNode machines, String field) {
        return machines.valueStream()
                .mapToInt(machine -> Terminal.cell(machine.path(field)).length())
                .reduce("master".length(), Math::max);
    }

    static String run(JsonNode run) {
        var lines = new ArrayList<>(List.of(heading(run)));
        String approvers =
                run.path("approved_by").valueStream().map(Terminal::cell).collect(Collectors.joining(", "));
        lines.add("    " + Terminal.cell(run.path("fun")) + " on master " + Terminal.cell(run.path("master"))
                + ", asked for by " + Terminal.cell(run.path("created_by"))
                + (approvers.isEmpty() ? "" : ", approved by " + approvers));
        if (run.hasNonNull("reason")) {
            lines.add("    " + Terminal.cell(run.get("reason")));
        }
        run.path("changes").forEach(change -> lines.add("    " + change(change)));
        if (run.path("changes_missing").asBoolean(false)) {
            lines.add("    States changed or failed, but their return has been removed or cannot be read.");
        }
        if (run.path("more_changes").asInt(0) > 0) {
            lines.add("    " + run.get("more_changes") + " more states are in the results of batch "
                    + run.path("batch").asString() + ".");
        }
        return String.join("\n", lines);
    }

    private static String change(JsonNode change) {
        String sls = Terminal.cell(change.path("sls"));
        return (words(change.path("outcome")) + ": " + Terminal.cell(change.path("id"))
                        + (sls.isEmpty() ? "" : " in " + sls) + ". " + Terminal.cell(change.path("comment")))
                .strip();
    }

    /** Such as {@code 2027-01-09T22:00:00Z  20270109215900000000  patch night: rollback succeeded}. */
    private static String heading(JsonNode run) {

        String kind = run.path("kind").asString().equals("first")
                ? ""
                : run.path("kind").asString().replace('_', '-') + " ";
        return Reports.time(run.get("at")) + "  " + run.path("rollout").asString() + "  "
                + Terminal.cell(run.path(run.hasNonNull("name") ? "name" : "fun"))
                + (run.path("dry_run").asBoolean(false) ? " (dry run): " : ": ") + kind + words(run.path("state"))
                + (run.path("executor").asBoolean(false) ? " as the executor for " + run.get("served_minions") : "");
    }

    private static String words(JsonNode word) {
        return word.asString().replace('_', ' ');
    }
}
