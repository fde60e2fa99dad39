package dev.saltbatch.cli.batch;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Output;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What is printed when a watched batch has ended. */
record EndReport(Client client, Output output, WatchOptions options, JsonNode batch) {
    void print() {
        if (batch.hasNonNull("warning")) {
            output.terminal.remark("Warning: " + Terminal.cell(batch.get("warning")));
        }
        if (output.isJson()) {
            output.print(asJson(), JsonNode::toString);
            if (options.atTheEnd && batch.hasNonNull("reason")) {
                output.tell(Reports.summary(batch));
            }
            return;
        }
        if (options.atTheEnd) {
            boolean dryRun = batch.path("dry_run").asBoolean();
            inOrder().forEach(minion -> output.printReturn(minion, dryRun));
        }
        if (options.summary) {
            output.print(client.get(at("/summary")), summary -> "\n" + SummaryReport.text(batch, summary, output));
        } else if (!Reports.counts(batch.path("counts"), List.of("failed", "timed_out"))
                .isEmpty()) {
            printFailures();
        }
        output.tell("\n" + (options.summary ? "" : Reports.summary(batch) + "\n") + "All returns: saltbatch results "
                + batch.path("jid").asString());
    }

    private void printFailures() {
        try {
            SummaryReport.failures(client.get(at("/summary?limit=20"))).forEach(cause -> output.tell("\n" + cause));
        } catch (Exit.Now e) {
            output.terminal.remark(
                    "The failures cannot be shown. " + e.getMessage()); // the outcome still decides the exit code
        }
    }

    private JsonNode asJson() {
        ObjectNode returns = JsonMapper.shared().createObjectNode();
        if (options.summary && !options.atTheEnd) {
            return batch.asObject().set("summary", client.get(at("/summary")));
        }
        inOrder().stream()
                .filter(minion -> options.atTheEnd || minion.has("return"))
                .forEach(minion -> returns.set(minion.path("id").asString(), Output.returnOf(minion)));
        return options.atTheEnd ? returns : batch.asObject().set("returns", returns);
    }

    private List<JsonNode> inOrder() {
        var minions = new ArrayList<JsonNode>();
        client.eachObject(at("/results"), minions::add);
        return minions.stream()
                .filter(options::shows)
                .sorted(Comparator.comparing(
                        minion -> new MinionId(minion.path("id").asString())))
                .toList();
    }

    private String at(String route) {
        return "/batches/" + batch.path("jid").asString() + route;
    }
}
