package dev.saltbatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Subcommand;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "engine",
        description = "Print the engine, to be saved as saltbatch.py in a folder of the master's engines_dirs.")
final class EngineCommand extends Subcommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        output().open();
        try (InputStream source = requireNonNull(getClass().getResourceAsStream("/engine/saltbatch.py"))) {
            terminal().line(new String(source.readAllBytes(), UTF_8).stripTrailing());
        }
        return Exit.SUCCEEDED;
    }
}
