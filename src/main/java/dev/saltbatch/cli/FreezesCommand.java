package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Terminal;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "freezes", description = "List who has frozen and unfrozen a master, newest first.")
final class FreezesCommand extends MasterCommand {
    @Override
    public void run() {
        output().printList(
                        client().get(path("freezes?limit=1000")).path("items"),
                        "It has never been frozen.",
                        FreezesCommand::row);
    }

    private static String row(JsonNode line) {
        return "%-4s %s  %s by %s  %s"
                .formatted(
                        line.path("id"),
                        Terminal.cell(line.path("at")),
                        line.path("frozen").asBoolean() ? "frozen" : "unfrozen",
                        Terminal.cell(line.path("by")),
                        Terminal.cell(line.path("comment")))
                .strip();
    }
}
