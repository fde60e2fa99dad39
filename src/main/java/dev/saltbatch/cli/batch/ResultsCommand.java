package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Output;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "results", description = "Print every minion's result; as JSON, one object a line.")
public final class ResultsCommand extends BatchCommand implements Runnable {
    @Option(
            names = "--step",
            paramLabel = "STEP",
            description = "Only this step's returns: its name, its number, or a place such as rescue.1.")
    private @Nullable String step;

    @Override
    public void run() {
        String results = path("/results") + (step == null ? "" : "?step=" + Client.encode(step));
        if (output().format == Output.Format.CSV) {
            client().eachLine(results, Map.of("Accept", "text/csv"), terminal()::line);
            return;
        }
        boolean dryRun = get("").path("dry_run").asBoolean();
        client().eachObject(
                        results, output().isJson() ? terminal()::json : minion -> output().printReturn(minion, dryRun));
    }
}
