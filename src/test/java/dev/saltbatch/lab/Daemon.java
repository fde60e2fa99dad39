package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A server that a test starts, with its output in a file. Closing it kills it and its children. */
public final class Daemon implements AutoCloseable {
    private final Path log = Scratch.folder().resolve("log");
    private final Process process;

    public Daemon(Object... command) {
        this(new ProcessBuilder(Stream.of(command).map(String::valueOf).toList()));
    }

    public Daemon(ProcessBuilder command) {
        try {
            process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Scratch.closeAtExit(this);
    }

    /** Fails with its output if it ends first. */
    public Daemon await(Callable<Boolean> ready) {
        Patience.until(() -> !process.isAlive() || ready.call());
        assertThat(process.isAlive()).as(this::log).isTrue();
        return this;
    }

    public Stream<ProcessHandle> children() {
        return process.children();
    }

    public String log() {
        return Scratch.read(log);
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
