package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Reports;
import dev.saltbatch.cli.common.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "unfreeze", description = "End a master's freeze.")
class UnfreezeCommand extends Subcommand implements Runnable {
    @Option(names = "--master", paramLabel = "NAME", description = "Default: default.")
    String master = "default";

    @Override
    public void run() {
        send("DELETE", null);
    }

    void send(String method, @Nullable Object body) {
        output().print(client().send(method, "/masters/" + Client.encode(master) + "/freeze", body), Reports::master);
    }
}
