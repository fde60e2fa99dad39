package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Output;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "results", description = "Print every minion's result; as JSON, one object a line.")
public final class ResultsCommand extends BatchCommand implements Runnable {
    @Override
    public void run() {
        if (output().format == Output.Format.CSV) {
            client().eachLine(path("/results"), Map.of("Accept", "text/csv"), terminal()::line);
            return;
        }
        boolean dryRun = get("").path("dry_run").asBoolean();
        client().eachObject(
                        path("/results"),
                        output().isJson() ? terminal()::json : minion -> output().printReturn(minion, dryRun));
    }
}
