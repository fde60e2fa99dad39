package dev.saltbatch.cli.batch;

import picocli.CommandLine.Command;

@Command(name = "refuse", description = "Cancel a batch in place of approving it.")
public final class RefuseCommand extends SteeringCommand implements Runnable {
    @Override
    public void run() {
        steer("/refuse", commented());
    }
}
