package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.RequestFile;
import dev.saltbatch.cli.common.Terminal;
import dev.saltbatch.cli.common.TextFiles;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "calendar", description = "List, show, store and delete maintenance calendars.")
final class CalendarCommand extends DefinitionCommand {
    CalendarCommand() {
        super("calendar");
    }

    @Override
    String row(JsonNode calendar) {
        return Terminal.cell(calendar.path("zone")) + (calendar.has("warning") ? "  closed" : "");
    }

    @Command(description = "Print a calendar's next windows, in UTC.")
    void windows(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--from", defaultValue = "", paramLabel = "TIME") String from,
            @Option(names = "--limit", defaultValue = "10", paramLabel = "COUNT") int limit) {
        JsonNode windows = client().get(path(name) + "/windows?limit=" + limit + "&from=" + Client.encode(from));
        output().print(windows.path("items"), Reports::windows);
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
        RequestFile file = RequestFile.read(fileName);
        Map<String, Object> calendar = file.fields("calendar");
        calendar.remove("kind", "calendar");
        if (ical != null) {
            calendar.put("ical", TextFiles.readIcal(ical));
        }
        try {
            client().send("PUT", path(name), calendar);
        } catch (Exit.Now complaint) {
            throw ical != null && complaint.field.equals("ical")
                    ? Exit.badInput(ical + ": " + complaint.getMessage())
                    : file.locate(complaint, 0);
        }
        windows(name, "", 5);
    }
}
