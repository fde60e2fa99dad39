package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "summary",
        description = "Print the results with equal ones folded together, and which states changed or failed where.")
public final class SummaryCommand extends BatchCommand implements Runnable {
    @Option(names = "--limit", paramLabel = "COUNT", description = "The most groups to print.")
    int limit = 100;

    @Option(names = "--like", paramLabel = "MINION", description = "Only list all minions that ended as this one did.")
    private @Nullable String like;

    @Override
    public void run() {
        if (like == null) {
            output().print(get("/summary?limit=" + limit), summary -> SummaryReport.text(get(""), summary, output()));
            return;
        }
        output().printList(client().allItems(path("/summary/minions?like=" + Client.encode(like))), "", Terminal::cell);
    }
}
