package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import picocli.CommandLine.Command;

@Command(name = "masters", description = "List the masters with their peers, and whether each is connected or frozen.")
final class MastersCommand extends Subcommand implements Runnable {
    @Override
    public void run() {
        output().printList(client().get("/masters").path("items"), "", Reports::master);
    }
}
