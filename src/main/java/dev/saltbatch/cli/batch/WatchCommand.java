package dev.saltbatch.cli.batch;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "watch", description = "Follow a batch to its end.")
public final class WatchCommand extends BatchCommand implements Callable<Integer> {
    @Mixin
    WatchOptions options = new WatchOptions();

    @Override
    public Integer call() throws InterruptedException {
        return new Watcher(client(), output(), options, get("")).watch();
    }
}
