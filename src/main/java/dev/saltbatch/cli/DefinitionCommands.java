package dev.saltbatch.cli;

import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** What the commands for calendars, templates and schedules share. */
abstract class DefinitionCommands {
    final Output output;
    private final String kind;
    private final Supplier<Client> client;

    DefinitionCommands(String kind, Output output, Supplier<Client> client) {
        this.kind = kind;
        this.output = output;
        this.client = client;
    }

    JsonNode send(String method, String name, String rest, @Nullable Object body) {
        return client.get().sendToRoot(method, "/" + kind + "s/" + Client.encode(name) + rest, body);
    }

    /** What a list shows of one, beside its name. */
    abstract String row(JsonNode stored);

    @Command(description = "List them.")
    void list() {
        output.print(
                client.get().sendToRoot("GET", "/" + kind + "s", null).path("items"),
                all -> all.isEmpty()
                        ? "No " + kind + "s."
                        : all.valueStream()
                                .map(one -> "%-24s %s  %s"
                                        .formatted(
                                                one.path("name").asString(),
                                                row(one),
                                                Terminal.cell(one.path("description")))
                                        .strip())
                                .collect(Collectors.joining("\n")));
    }

    @Command(description = "Print one, as apply takes it.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        output.print(send("GET", name, "", null), stored -> FileCommands.document(kind, stored));
    }

    @Command(description = "Delete one that nothing uses.")
    void delete(@Parameters(paramLabel = "NAME") String name) {
        send("DELETE", name, "", null);
    }

    @Command(name = "template", description = "List, show and delete templates. apply stores them.")
    static final class OfTemplates extends DefinitionCommands {
        OfTemplates(Output output, Supplier<Client> client) {
            super("template", output, client);
        }

        @Override
        String row(JsonNode template) {
            return "version " + template.path("version") + "  ("
                    + String.join(", ", template.path("parameters").propertyNames()) + ")";
        }
    }

    @Command(name = "schedule", description = "List, show and delete schedules. apply stores them.")
    static final class OfSchedules extends DefinitionCommands {
        OfSchedules(Output output, Supplier<Client> client) {
            super("schedule", output, client);
        }

        @Override
        String row(JsonNode schedule) {
            return Terminal.cell(schedule.path("template")) + "  next "
                    + schedule.at("/next/0").asString("never")
                    + (schedule.path("history").isEmpty()
                            ? ""
                            : "  last " + schedule.at("/history/0/outcome").asString())
                    + (schedule.has("warning") ? "  will fail" : "");
        }

        @Command(description = "Print a schedule's firings, newest first.")
        void history(@Parameters(paramLabel = "NAME") String name) {
            output.print(
                    send("GET", name, "/history", null).path("items"),
                    all -> all.isEmpty()
                            ? "It has not fired yet."
                            : all.valueStream()
                                    .map(one -> "%s  %-8s  %s %s"
                                            .formatted(
                                                    one.path("due_at").asString(),
                                                    one.path("outcome").asString(),
                                                    Terminal.cell(one.path("text")),
                                                    one.path("batch").asString(""))
                                            .strip())
                                    .collect(Collectors.joining("\n")));
        }
    }
}
