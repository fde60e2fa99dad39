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
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is printed when a watched batch has ended. JSON is one value, so that waits for the end of the watch.
 *
 * @param withReturns whether its returns and its summary belong in the output
 */
record EndReport(Client client, Output output, WatchOptions options, JsonNode batch, boolean withReturns) {
    void print() {
        if (batch.hasNonNull("warning")) {
            output.terminal.remark("Warning: " + Terminal.cell(batch.get("warning")));
        }
        if (output.isJson()) {

            if (options.atTheEnd && batch.hasNonNull("reason")) {
                output.tell(Reports.summary(batch));
            }
            return;
        }
        if (options.atTheEnd && withReturns) {
            boolean dryRun = batch.path("dry_run").asBoolean();
            inOrder().forEach(minion -> output.printReturn(minion, dryRun));
        }
        boolean summarized = options.summary && withReturns;
        if (summarized) {
            output.print(client.get(at("/summary")), summary -> "\n" + SummaryReport.text(batch, summary, output));
        } else if (!Reports.counts(batch.path("counts"), List.of("failed", "timed_out"))
                .isEmpty()) {
            printFailures();
        }
        output.tell("\n" + (summarized ? "" : Reports.summary(batch) + "\n") + "All returns: saltbatch results "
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

    /** The batch with its summary or its returns. */
    JsonNode asJson() {
        if (options.summary) {
            return batch.asObject().set("summary", client.get(at("/summary")));
        }
        ObjectNode returns = batch.asObject().putObject("returns");
        inOrder().stream()
                .filter(minion -> minion.has("return"))
                .forEach(minion -> returns.set(minion.path("id").asString(), minion.get("return")));
        return batch;
    }

    /** Each minion's return in the last of those batches in which it was not down. */
    static JsonNode latestReturns(List<EndReport> reports) {
        var latest = new TreeMap<MinionId, JsonNode>();
        reports.stream()
                .flatMap(report -> report.inOrder().stream())
                .forEach(minion -> latest.merge(
                        new MinionId(minion.path("id").asString()),
                        minion,
                        (earlier, later) -> later.path("state").asString().equals("down") ? earlier : later));
        ObjectNode returns = JsonMapper.shared().createObjectNode();
        latest.forEach((id, minion) -> returns.set(id.value(), Output.returnOf(minion)));
        return returns;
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
