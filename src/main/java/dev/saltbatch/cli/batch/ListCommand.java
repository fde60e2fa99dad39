package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "list", description = "List batches, newest first.")
public final class ListCommand extends Subcommand implements Runnable {
    @Option(names = "--state", paramLabel = "STATE")
    String state = "";

    @Option(names = "--fun", paramLabel = "GLOB")
    String fun = "";

    @Option(names = "--minion", paramLabel = "GLOB")
    String minion = "";

    @Option(names = "--name", paramLabel = "PART")
    String name = "";

    @Option(
            names = {"--user", "--created-by"},
            paramLabel = "GLOB")
    String user = "";

    @Option(names = "--master", paramLabel = "NAME")
    String master = "";

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "A date, which is read in UTC, or a time with its offset.")
    String since = "";

    @Option(names = "--until", paramLabel = "TIME")
    String until = "";

    @Option(names = "--limit", paramLabel = "COUNT", description = "Default: 20.")
    int limit = 20;

    @Override
    public void run() {
        Object[] filters = Stream.of(state, fun, minion, name, user, master, since, until)
                .map(Client::encode)
                .toArray();
        JsonNode page = client().get("/batches?limit=" + limit
                + "&state=%s&fun=%s&minion=%s&name=%s&created_by=%s&master=%s&since=%s&until=%s".formatted(filters));
        output().printList(page.path("items"), "No batches.", Reports::row);
        if (page.hasNonNull("next")) {
            terminal().remark("There are older batches. Raise --limit, or give --until.");
        }
    }
}
