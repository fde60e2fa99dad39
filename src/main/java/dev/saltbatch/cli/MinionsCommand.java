package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Subcommand;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "minions", description = "List the known machines, each with its last success and its last run.")
final class MinionsCommand extends Subcommand implements Runnable {
    @Parameters(arity = "0..1", paramLabel = "GLOB", description = "Only the machines with such an id.")
    String id = "";

    @Option(names = "--name", paramLabel = "PART", description = "Count only the rollouts with this in their name.")
    String name = "";

    @Option(
            names = "--no-success-since",
            paramLabel = "TIME",
            description = "Only the machines that are behind. A date, which is read in UTC, or a time with its offset.")
    String noSuccessSince = "";

    @Option(names = "--master", paramLabel = "NAME")
    String master = "";

    @Override
    public void run() {
        Object[] filters =
                Stream.of(id, name, noSuccessSince, master).map(Client::encode).toArray();
        JsonNode machines =
                client().allItems("/minions?id=%s&name=%s&no_success_since=%s&master=%s".formatted(filters));
        output().print(machines, MachineReports::list);
    }
}
