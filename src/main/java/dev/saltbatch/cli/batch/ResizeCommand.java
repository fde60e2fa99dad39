package dev.saltbatch.cli.batch;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "resize", description = "Change the sliding window. A smaller one stops nothing that runs.")
public final class ResizeCommand extends SteeringCommand implements Runnable {
    @Parameters(index = "1", paramLabel = "SIZE")
    String size = "";

    @Override
    public void run() {
        change(commented("batch", size));
    }
}
