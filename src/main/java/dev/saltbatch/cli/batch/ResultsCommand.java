package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Output;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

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
        JsonNode batch = get("");
        if (batch.hasNonNull("rollout")) {
            remarkOnLaterBatches(client().get(rolloutPath("")).path("batches"));
        }
        if (output().format == Output.Format.CSV) {
            client().eachLine(results, Map.of("Accept", "text/csv"), terminal()::line);
            return;
        }
        boolean dryRun = batch.path("dry_run").asBoolean();
        client().eachObject(
                        results, output().isJson() ? terminal()::json : minion -> output().printReturn(minion, dryRun));
    }

    /** A rollout's id is its first batch's JID, so the caller may take these results for the whole rollout's. */
    private void remarkOnLaterBatches(JsonNode batches) {
        JsonNode last = batches.path(batches.size() - 1);
        if (!last.path("jid").asString().equals(jid)) {
            terminal()
                    .remark("These are the results of this batch alone. Later batches have followed, the last being "
                            + last.path("jid").asString() + ". saltbatch report shows where each minion stands now.");
        }
    }
}
