package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Subcommand;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "minion", description = "Show what ran on one machine and what it changed, newest first.")
final class MinionCommand extends Subcommand implements Runnable {
    @Parameters(paramLabel = "ID")
    String id = "";

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "A date, which is read in UTC, or a time with its offset.")
    String since = "";

    @Option(names = "--until", paramLabel = "TIME")
    String until = "";

    @Option(names = "--master", paramLabel = "NAME")
    String master = "";

    @Override
    public void run() {
        Object[] parts = Stream.of(id, since, until, master).map(Client::encode).toArray();
        JsonNode runs = client().allItems("/minions/%s/history?since=%s&until=%s&master=%s".formatted(parts));
        output().printList(runs, "Nothing ran on it in that time.", MachineReports::run);
    }
}
