package dev.saltbatch.cli.batch;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resize", description = "Change the sliding window. A smaller one stops nothing that runs.")
public final class ResizeCommand extends CommentedCommand implements Runnable {
    @Parameters(index = "1", paramLabel = "SIZE")
    String size = "";

    @Override
    public void run() {
        steer("/change", commented("batch", size));
    }
}
