package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Terminal;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "schedule", description = "List, show and delete schedules. apply stores them.")
final class ScheduleCommand extends DefinitionCommand {
    ScheduleCommand() {
        super("schedule");
    }

    @Override
    String row(JsonNode schedule) {
        JsonNode last = schedule.at("/history/0/outcome");
        return Terminal.cell(schedule.path("template")) + "  next "
                + schedule.at("/next/0").asString("never") + (last.isMissingNode() ? "" : "  last " + last.asString())
                + (schedule.has("warning") ? "  will fail" : "");
    }

    @Command(description = "Print a schedule's firings, newest first.")
    void history(@Parameters(paramLabel = "NAME") String name) {
        JsonNode firings = client().get(path(name) + "/history").path("items");
        output().printList(firings, "It has not fired yet.", ScheduleCommand::firing);
    }

    private static String firing(JsonNode one) {
        Object[] cells = Stream.of("due_at", "outcome", "text", "batch")
                .map(field -> Terminal.cell(one.path(field)))
                .toArray();
        return "%s  %-8s  %s %s".formatted(cells).strip();
    }
}
