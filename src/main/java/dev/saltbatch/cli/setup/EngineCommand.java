package dev.saltbatch.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.cli.common.Subcommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import picocli.CommandLine.Command;

@Command(
        name = "engine",
        description = "Print the engine, to be saved as saltbatch.py in a folder of the master's engines_dirs.")
public final class EngineCommand extends Subcommand implements Runnable {
    @Override
    public void run() {
        output().open();
        terminal().line(source().stripTrailing());
    }

    static String source() {
        try (InputStream source = requireNonNull(EngineCommand.class.getResourceAsStream("/engine/saltbatch.py"))) {
            return new String(source.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
