package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Reports;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "unfreeze", description = "End a master's freeze.")
final class UnfreezeCommand extends MasterCommand {
    @Option(names = "--id", paramLabel = "NUMBER", description = "Only if it is still this freeze.")
    @Nullable
    Integer id;

    @Override
    public void run() {
        output().print(client().send("DELETE", path(id == null ? "freeze" : "freeze?id=" + id), null), Reports::master);
    }
}
