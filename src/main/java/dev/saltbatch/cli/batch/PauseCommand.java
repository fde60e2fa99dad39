package dev.saltbatch.cli.batch;

import picocli.CommandLine.Command;

@Command(name = "pause", description = "Start no further minion until the rollout is resumed.")
public final class PauseCommand extends SteeringCommand implements Runnable {
    @Override
    public void run() {
        steer("/pause", commented());
    }
}
