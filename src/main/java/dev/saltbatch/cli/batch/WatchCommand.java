package dev.saltbatch.cli.batch;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(
        name = "watch",
        description = "Follow a rollout to its end, through its rollback and its wait for down minions.")
public final class WatchCommand extends BatchCommand implements Callable<Integer> {
    @Mixin
    WatchOptions options = new WatchOptions();

    @Override
    public Integer call() throws InterruptedException {
        JsonNode batch = get("");
        // The JID that rollback --async has printed is watched as rollback would have.
        RolloutWatcher.Until until =
                RolloutReports.undoes(batch) ? RolloutWatcher.Until.BATCH_ENDS : RolloutWatcher.Until.ROLLOUT_ENDS;
        return new RolloutWatcher(client(), output(), options, batch, until).watch();
    }
}
