package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "show", description = "Show a batch with its request and its history, or one minion's return.")
public final class ShowCommand extends BatchCommand implements Runnable {
    @Parameters(index = "1", paramLabel = "MINION", arity = "0..1")
    private @Nullable String minion;

    @Override
    public void run() {
        JsonNode batch = get("");
        if (minion == null) {
            output().print(batch, this::details);
            return;
        }
        JsonNode result = get("/minions/" + Client.encode(minion));
        boolean several =
                batch.path("steps").size() > 1 || result.path("attempts").size() > 1;
        boolean dryRun = batch.path("dry_run").asBoolean();
        output().print(result, one -> several ? Reports.attempts(one, output()) : output().result(one, dryRun));
    }

    private String details(JsonNode batch) {
        JsonNode request = requestIfAllowed();
        boolean toApprove =
                !request.isEmpty() && batch.path("reason_code").asString("").equals("awaiting_approval");
        return Reports.details(batch, request, get("/history").path("items"))
                + (toApprove ? "\n" + Reports.plan(get("/preview")) : "");
    }

    private JsonNode requestIfAllowed() {
        try {
            return get("/request");
        } catch (Exit.Now refused) {
            terminal().remark("The arguments are not shown. " + refused.getMessage());
            return JsonMapper.shared().createObjectNode();
        }
    }
}
