package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.RequestFile;
import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.cli.common.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "apply",
        description = "Store the calendars, templates and schedules in YAML files: all of them, or none.")
final class ApplyCommand extends Subcommand implements Runnable {
    private static final Pattern IN_DOCUMENT = Pattern.compile("(?s)documents\\[(\\d+)]\\.(.*)");

    @Option(
            names = {"-f", "--file"},
            required = true,
            arity = "1..*",
            paramLabel = "FILE",
            description = "Each document has kind and name; - is standard input.")
    List<String> files = new ArrayList<>();

    @Option(names = "--dry-run", description = "Only say what would change.")
    boolean dryRun;

    @Override
    public void run() {
        List<RequestFile> documents = files.stream()
                .map(RequestFile::read)
                .flatMap(RequestFile::documents)
                .toList();
        var fields = documents.stream().map(RequestFile::fields).toList();
        try {
            JsonNode answer = client().send("POST", "/apply", Map.of("documents", fields, "dry_run", dryRun));
            var lines = Collectors.joining("\n", "", dryRun ? "\nThis was a dry run: nothing is stored." : "");
            output().print(
                            answer.path("items"),
                            all -> all.valueStream().map(ApplyCommand::line).collect(lines));
        } catch (Exit.Now complaint) {
            Matcher place = IN_DOCUMENT.matcher(complaint.field);
            if (!place.matches()) {
                throw complaint;
            }
            RequestFile document = documents.get(Integer.parseInt(place.group(1)));
            String text = String.valueOf(complaint.getMessage()).substring(place.start(2)) + " Nothing is stored.";
            throw document.locate(new Exit.Now(complaint.code, text, place.group(2)), document.firstLine());
        }
    }

    private static String line(JsonNode one) {
        JsonNode fields = one.path("fields");
        return one.path("kind").asString() + " " + one.path("name").asString() + ": "
                + one.path("change").asString()
                + (fields.isEmpty() ? "" : " (" + Reports.names(fields) + ")")
                + (one.hasNonNull("warning") ? ". Warning: " + Terminal.cell(one.get("warning")) : "");
    }
}
