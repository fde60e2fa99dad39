package dev.saltbatch.cli.batch;

import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "request", description = "Print a rollout's or a batch's request, with its secrets masked.")
public final class RequestCommand extends BatchCommand implements Runnable {
    @Override
    public void run() {
        JsonNode rollout = client().get(rolloutPath(""));
        boolean isWhole = RolloutReports.hasPhases(rollout)
                && rollout.path("id").asString().equals(jid);
        output().print(isWhole ? client().get(rolloutPath("/request")) : get("/request"), JsonNode::toPrettyString);
    }
}
