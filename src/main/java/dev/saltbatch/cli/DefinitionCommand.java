package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.cli.common.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** What the commands for calendars, templates, schedules and pools share. Each method with {@code @Command} is a further word. */
abstract class DefinitionCommand extends Subcommand {
    private final String kind;

    DefinitionCommand(String kind) {
        this.kind = kind;
    }

    String path(String name) {
        return "/" + kind + "s/" + Client.encode(name);
    }

    /** What a list shows of one, beside its name. */
    abstract String row(JsonNode stored);

    @Command(description = "List them.")
    void list() {
        output().printList(client().allItems("/" + kind + "s"), "No " + kind + "s.", this::line);
    }

    private String line(JsonNode one) {
        return "%-24s %s  %s"
                .formatted(one.path("name").asString(), row(one), Terminal.cell(one.path("description")))
                .strip();
    }

    /** As apply takes it, unless there is more to say. */
    String details(JsonNode stored) {
        return ExportCommand.document(kind, stored);
    }

    @Command(description = "Print one.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        JsonNode stored = client().get(path(name));
        output().print(stored, this::details);
        if (stored.has("warning")) {
            terminal().remark("Warning: " + Terminal.cell(stored.get("warning")));
        }
    }

    @Command(description = "Delete one that nothing uses.")
    void delete(@Parameters(paramLabel = "NAME") String name) {
        client().send("DELETE", path(name), null);
    }
}
