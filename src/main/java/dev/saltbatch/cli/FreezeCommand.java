package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Reports;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "freeze", description = "Let no batch on a master start a minion, until it is unfrozen.")
final class FreezeCommand extends MasterCommand {
    @Option(names = "--comment", required = true, paramLabel = "TEXT", description = "Why, for those who wait.")
    String comment = "";

    @Override
    public void run() {
        output().print(client().send("PUT", path("freeze"), Map.of("comment", comment)), Reports::master);
    }
}
