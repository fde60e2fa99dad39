package dev.saltbatch.cli.batch;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "resume", description = "Go on after a pause, or approve the next stage.")
public final class ResumeCommand extends SteeringCommand implements Runnable {
    @Option(
            names = "--pause-id",
            paramLabel = "ID",
            description = "Only if the batch is still at this pause, as show printed it.")
    private @Nullable String pauseId;

    @Mixin
    SaltUserOptions user = new SaltUserOptions();

    @Override
    public void run() {
        steer("/resume", commented("pause_id", pauseId, "credentials", user.credentials()));
    }
}
