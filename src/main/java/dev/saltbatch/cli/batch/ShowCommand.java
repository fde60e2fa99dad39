package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.salt.format.YamlWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "show",
        description = "Show a rollout with its batches, its request and its history, or one minion's return.")
public final class ShowCommand extends BatchCommand implements Runnable {
    @Parameters(index = "1", paramLabel = "MINION", arity = "0..1")
    private @Nullable String minion;

    @Override
    public void run() {
        JsonNode batch = get("");
        if (minion == null) {
            JsonNode rollout = client().get(rolloutPath(""));
            output().print(RolloutReports.with(batch, rollout), unused -> details(rollout, batch));
            return;
        }
        JsonNode result = get("/minions/" + Client.encode(minion));
        boolean several =
                batch.path("steps").size() > 1 || result.path("attempts").size() > 1;
        boolean dryRun = batch.path("dry_run").asBoolean();
        output().print(result, one -> several ? Reports.attempts(one, output()) : output().result(one, dryRun));
    }

    /** Of a rollout, the batch that is shown in full is the one that approve, resume and cancel would act on. */
    private String details(JsonNode rollout, JsonNode named) {
        if (RolloutReports.hasPhases(rollout) && rollout.path("id").equals(named.path("jid"))) {
            return detailsOfPhases(rollout);
        }
        JsonNode batch = RolloutReports.unfinishedBatch(rollout)
                .filter(unfinished -> rollout.path("id").equals(named.path("jid")))
                .map(unfinished -> read(unfinished, ""))
                .orElse(named);
        JsonNode request = requestIfAllowed("/batches/" + batch.path("jid").asString() + "/request");
        boolean toApprove = !request.isEmpty()
                && !RolloutReports.hasPhases(rollout)
                && batch.path("reason_code").asString("").equals("awaiting_approval");
        return RolloutReports.details(
                        rollout, client().get(rolloutPath("/history")).path("items")) + "\n\n"
                + Reports.details(batch, request, read(batch, "/history").path("items"))
                + (toApprove ? "\n" + Reports.plan(read(batch, "/preview")) : "");
    }

    private String detailsOfPhases(JsonNode rollout) {
        JsonNode request = requestIfAllowed(rolloutPath("/request"));
        boolean toApprove =
                !request.isEmpty() && rollout.path("reason_code").asString("").equals("awaiting_approval");
        return RolloutReports.details(
                        rollout, client().get(rolloutPath("/history")).path("items"))
                + (request.isEmpty() ? "" : "\n\n" + YamlWriter.write(request))
                + (toApprove ? "\n\n" + Reports.plan(client().get(rolloutPath("/preview"))) : "");
    }

    private JsonNode read(JsonNode batch, String route) {
        return client().get("/batches/" + batch.path("jid").asString() + route);
    }

    private JsonNode requestIfAllowed(String path) {
        try {
            return client().get(path);
        } catch (Exit.Now refused) {
            terminal().remark("The arguments are not shown. " + refused.getMessage());
            return JsonMapper.shared().createObjectNode();
        }
    }
}
