package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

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
        var names = JsonMapper.shared().createArrayNode();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = get("/summary/minions?limit=1000&like=" + Client.encode(like) + "&cursor=" + cursor);
            page.path("items").forEach(names::add);
            cursor = page.hasNonNull("next") ? page.get("next").asString() : null;
        }
        output().printList(names, "", Terminal::cell);
    }
}
