package dev.saltbatch.cli.batch;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "approve",
        description = "Approve a batch that another person has submitted. show prints what it would do.")
public final class ApproveCommand extends SteeringCommand implements Runnable {
    @Option(names = "--pause-id", paramLabel = "ID", description = "Only if the batch is still as show printed it.")
    private @Nullable String pauseId;

    @Override
    public void run() {
        steer("/approve", commented("pause_id", pauseId));
    }
}
