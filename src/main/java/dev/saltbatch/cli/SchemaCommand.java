package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.salt.format.FileSchemas;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "schema", description = "Print a JSON Schema, by which an editor completes and checks a file.")
final class SchemaCommand extends Subcommand implements Runnable {
    @Parameters(
            paramLabel = "NAME",
            description = "request, calendar, template, schedule or pool; or apply, for a document of any kind.")
    String name = "";

    @Override
    public void run() {
        if (!FileSchemas.NAMES.contains(name)) {
            throw Exit.badInput("There is no such schema. Give one of: " + String.join(", ", FileSchemas.NAMES) + ".");
        }
        output().open();
        terminal().line(FileSchemas.text(name).stripTrailing());
    }
}
