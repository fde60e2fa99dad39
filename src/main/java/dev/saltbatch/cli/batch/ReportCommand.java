package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Output;
import dev.saltbatch.cli.common.Subcommand;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "report",
        description = "Print where each minion of a rollout stands, and who asked and approved, as CSV.")
public final class ReportCommand extends Subcommand implements Runnable {
    @Parameters(index = "0", paramLabel = "ID", description = "The rollout's id, or the JID of any of its batches.")
    String id = "";

    @Option(
            names = "--standing",
            paramLabel = "STANDING",
            description = "Only these, with commas, such as failed,unknown.")
    String standing = "";

    @Override
    public void run() {
        String path = "/rollouts/" + Client.encode(id) + "/minions?standing=" + Client.encode(standing);
        if (output().isJson() || output().format == Output.Format.YAML) {
            output().print(client().allItems(path), JsonNode::toString);
        } else {
            client().eachLine(path, Map.of("Accept", "text/csv"), terminal()::line);
        }
    }
}
