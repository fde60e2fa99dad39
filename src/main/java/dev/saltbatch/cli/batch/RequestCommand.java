package dev.saltbatch.cli.batch;

import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "request", description = "Print a batch's request, with its secrets masked.")
public final class RequestCommand extends BatchCommand implements Runnable {
    @Override
    public void run() {
        output().print(get("/request"), JsonNode::toPrettyString);
    }
}
