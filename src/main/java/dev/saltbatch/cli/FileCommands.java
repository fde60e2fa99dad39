package dev.saltbatch.cli;

import dev.saltbatch.salt.format.SaltYaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code apply} and {@code export}: calendars, templates and schedules as a file of YAML documents. */
final class FileCommands {
    private static final Pattern IN_DOCUMENT = Pattern.compile("(?s)documents\\[(\\d+)]\\.(.*)");

    private FileCommands() {}

    static String document(String kind, JsonNode stored) {
        ObjectNode fields =
                JsonMapper.shared().createObjectNode().put("kind", kind).setAll(stored.asObject());
        return SaltYaml.write(
                        fields.without(List.of("version", "updated_by", "updated_at", "next", "history", "warning")))
                .stripTrailing();
    }

    @Command(
            name = "export",
            description = "Print all calendars, templates and schedules, as apply takes them. Secrets are masked.")
    record Export(Output output, Supplier<Client> client) implements Runnable {
        @Override
        public void run() {
            for (String kind : List.of("calendar", "template", "schedule")) {
                client.get()
                        .sendToRoot("GET", "/" + kind + "s", null)
                        .path("items")
                        .forEach(stored -> output.terminal.line("---\n" + document(kind, stored)));
            }
        }
    }

    @Command(
            name = "apply",
            description = "Store the calendars, templates and schedules in YAML files: all of them, or none.")
    static final class Apply implements Runnable {
        @Option(
                names = {"-f", "--file"},
                required = true,
                arity = "1..*",
                paramLabel = "FILE",
                description = "Each document has kind and name; - is standard input.")
        List<String> files = new ArrayList<>();

        @Option(names = "--dry-run", description = "Only say what would change.")
        boolean dryRun;

        private final Output output;
        private final Supplier<Client> client;

        Apply(Output output, Supplier<Client> client) {
            this.output = output;
            this.client = client;
        }

        @Override
        public void run() {
            List<RolloutFile> documents = files.stream()
                    .map(RolloutFile::read)
                    .flatMap(RolloutFile::documents)
                    .toList();
            try {
                output.print(
                        client.get()
                                .sendToRoot(
                                        "POST",
                                        "/apply",
                                        Map.of(
                                                "documents",
                                                documents.stream()
                                                        .map(RolloutFile::fields)
                                                        .toList(),
                                                "dry_run",
                                                dryRun))
                                .path("items"),
                        all -> all.valueStream()
                                .map(Apply::line)
                                .collect(Collectors.joining(
                                        "\n", "", dryRun ? "\nThis was a dry run: nothing is stored." : "")));
            } catch (Exit.Now complaint) {
                Matcher place = IN_DOCUMENT.matcher(complaint.field);
                throw !place.matches()
                        ? complaint
                        : documents
                                .get(Integer.parseInt(place.group(1)))
                                .locate(
                                        new Exit.Now(
                                                complaint.code,
                                                String.valueOf(complaint.getMessage())
                                                                .substring(place.start(2)) + " Nothing is stored.",
                                                place.group(2)),
                                        true);
            }
        }

        private static String line(JsonNode one) {
            return one.path("kind").asString() + " " + one.path("name").asString() + ": "
                    + one.path("change").asString()
                    + (one.path("fields").isEmpty()
                            ? ""
                            : " ("
                                    + Reports.names(
                                            one.path("fields"),
                                            one.path("fields").size()) + ")")
                    + (one.hasNonNull("warning") ? ". Warning: " + Terminal.cell(one.get("warning")) : "");
        }
    }
}
