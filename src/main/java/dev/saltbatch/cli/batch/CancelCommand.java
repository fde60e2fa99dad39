package dev.saltbatch.cli.batch;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "cancel", description = "Start no further minion, and end the wait for down minions.")
public final class CancelCommand extends SteeringCommand implements Runnable {
    @Option(names = "--kill", description = "Stop the running jobs too.")
    boolean kill;

    @Override
    public void run() {
        steer("/cancel?kill=" + kill, commented());
    }
}
