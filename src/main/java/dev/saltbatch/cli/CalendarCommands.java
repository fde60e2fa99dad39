package dev.saltbatch.cli;

import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code saltbatch calendar COMMAND}. */
@Command(name = "calendar", description = "List, show, store and delete maintenance calendars.")
final class CalendarCommands {
    private final Output output;
    private final Supplier<Client> client;

    CalendarCommands(Output output, Supplier<Client> client) {
        this.output = output;
        this.client = client;
    }

    private JsonNode send(String method, String name, String rest, @Nullable Object body) {
        return client.get().sendToRoot(method, "/calendars/" + Client.encode(name) + rest, body);
    }

    @Command(description = "List the calendars.")
    void list() {
        output.print(
                client.get().sendToRoot("GET", "/calendars", null).path("items"),
                all -> all.isEmpty()
                        ? "No calendars."
                        : all.valueStream()
                                .map(one -> "%-24s %-24s %s"
                                        .formatted(
                                                one.path("name").asString(),
                                                one.path("zone").asString(),
                                                Terminal.cell(one.path("description")))
                                        .strip())
                                .collect(Collectors.joining("\n")));
    }

    @Command(description = "Print a calendar.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        output.print(send("GET", name, "", null), JsonNode::toPrettyString);
    }

    @Command(description = "Print a calendar's next windows, in UTC.")
    void windows(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--from", defaultValue = "", paramLabel = "TIME") String from,
            @Option(names = "--limit", defaultValue = "10", paramLabel = "COUNT") int limit) {
        output.print(
                send("GET", name, "/windows?limit=" + limit + "&from=" + Client.encode(from), null)
                        .path("items"),
                Reports::windows);
    }

    @Command(description = "Store a calendar, and print its next windows.")
    void put(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = {"-f", "--file"},
                            required = true,
                            paramLabel = "FILE",
                            description = "The calendar as YAML or JSON.")
                    String fileName,
            @Option(names = "--ical", paramLabel = "FILE", description = "An iCalendar file, for the field ical.")
                    @Nullable
                    String ical) {
        RolloutFile file = RolloutFile.read(fileName);
        Map<String, Object> calendar = file.fields();
        if (ical != null) {
            calendar.put("ical", RolloutFile.read(ical).text());
        }
        try {
            send("PUT", name, "", calendar);
        } catch (Exit.Now complaint) {
            throw file.locate(complaint);
        }
        windows(name, "", 5);
    }

    @Command(description = "Delete a calendar that no unfinished batch uses.")
    void delete(@Parameters(paramLabel = "NAME") String name) {
        send("DELETE", name, "", null);
    }
}
