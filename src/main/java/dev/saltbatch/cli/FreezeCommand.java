package dev.saltbatch.cli;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "freeze", description = "Let no batch on a master start a minion, until it is unfrozen.")
final class FreezeCommand extends UnfreezeCommand {
    @Option(names = "--comment", required = true, paramLabel = "TEXT", description = "Why, for those who wait.")
    String comment = "";

    @Override
    public void run() {
        send("PUT", Map.of("comment", comment));
    }
}
