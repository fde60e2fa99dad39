package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Subcommand;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(name = "run", description = "Start a rollout, print each return as it arrives, and follow it to its end.")
public final class RunCommand extends Subcommand implements Callable<Integer> {
    @Mixin
    RequestOptions request = new RequestOptions();

    @Mixin
    RealRunOptions realRun = new RealRunOptions();

    @Mixin
    StartOptions start = new StartOptions();

    @Mixin
    Submitter submitter = new Submitter();

    @Override
    public Integer call() throws InterruptedException {
        JsonNode batch = realRun.isGiven()
                ? realRun.start(request.onlySet(), submitter, client(), terminal())
                : request.send(body -> submitter.submit(client(), terminal(), RequestOptions.route(body), body));
        return start.follow(batch, RolloutWatcher.Until.ROLLOUT_ENDS, client(), output());
    }
}
