package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.cli.common.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "apply",
        description = "Store the calendars, templates, schedules and pools in YAML files: all of them, or none.")
final class ApplyCommand extends Subcommand implements Runnable {
    private static final Map<String, String> WOULD =
            Map.of("created", "would create", "changed", "would change", "deleted", "would delete");

    @Option(
            names = {"-f", "--file"},
            required = true,
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files or folders; - is standard input. Each document has kind and name.")
    List<String> names = new ArrayList<>();

    @Option(names = "--dry-run", description = "Only say what would change.")
    boolean dryRun;

    @Option(names = "--prune", description = "Also delete all that are not in the files. They are listed first.")
    boolean prune;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before --prune deletes. Only a terminal is asked.")
    boolean yes;

    @Override
    public void run() {
        var files = new DefinitionFiles(names, client());
        List<Map<String, Object>> documents = files.fields();
        Map<String, Object> body = Client.body("documents", documents, "prune", prune, "dry_run", dryRun || prune);
        JsonNode changes = send(body, files);
        if (prune && !dryRun) {
            changes = send(Client.body("documents", documents, "delete", confirmed(changes)), files);
        }
        var lines = Collectors.joining("\n", "", dryRun ? "\nThis was a dry run: nothing is stored." : "");
        output().print(
                        changes,
                        all -> all.valueStream().map(one -> line(one, dryRun)).collect(lines));
    }

    /** Just what has been shown is deleted, and only if nobody has changed it since. */
    private List<Map<String, Object>> confirmed(JsonNode planned) {
        List<JsonNode> unwanted = planned.valueStream()
                .filter(one -> one.path("change").asString().equals("deleted"))
                .toList();
        if (!unwanted.isEmpty()) {
            output().tell("These are not in the files, and are to be deleted:\n"
                    + unwanted.stream().map(one -> "  " + title(one)).collect(Collectors.joining("\n")));
            if (!yes && terminal().refuses("Delete them?")) {
                throw Exit.badInput("Nothing is stored, and nothing is deleted.");
            }
        }
        return unwanted.stream()
                .map(one -> Client.body(
                        "kind", one.get("kind"), "name", one.get("name"), "version", one.get("previous_version")))
                .toList();
    }

    private JsonNode send(Map<String, Object> body, DefinitionFiles files) {
        try {
            return client().send("POST", "/apply", body).path("items");
        } catch (Exit.Now complaint) {
            throw complaint.code == Exit.BAD_INPUT
                    ? Exit.badInput(files.locate(complaint).getMessage() + " Nothing is stored.")
                    : complaint;
        }
    }

    private static String title(JsonNode one) {
        return one.path("kind").asString() + " " + one.path("name").asString();
    }

    private static String line(JsonNode one, boolean would) {
        JsonNode fields = one.path("fields");
        String change = one.path("change").asString();
        return title(one) + ": " + (would ? WOULD.getOrDefault(change, change) : change)
                + (fields.isEmpty() ? "" : " (" + Reports.names(fields) + ")")
                + (one.hasNonNull("warning") ? ". Warning: " + Terminal.cell(one.get("warning")) : "");
    }
}
