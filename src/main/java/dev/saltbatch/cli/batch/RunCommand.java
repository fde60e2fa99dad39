package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Subcommand;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(name = "run", description = "Start a batch, and print each return as it arrives.")
public final class RunCommand extends Subcommand implements Callable<Integer> {
    @Mixin
    RequestOptions request = new RequestOptions();

    @Mixin
    StartOptions start = new StartOptions();

    @Mixin
    Submitter submitter = new Submitter();

    @Override
    public Integer call() throws InterruptedException {
        JsonNode batch = request.send(body -> submitter.submit(client(), terminal(), "/batches", body));
        return start.follow(batch, client(), output());
    }
}
