package dev.saltbatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** Runs programs for the tests. */
public final class Shell {
    public record Result(int exitCode, String output) {}

    private Shell() {}

    public static Result run(Map<String, String> environment, Object... command) {
        try {
            var builder =
                    new ProcessBuilder(Stream.of(command).map(String::valueOf).toList()).redirectErrorStream(true);
            builder.environment().putAll(environment);
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.waitFor(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Returns the output, or throws with it if the program fails. */
    public static String check(Object... command) {
        Result result = run(Map.of(), command);
        if (result.exitCode() != 0) {
            throw new IllegalStateException(Arrays.toString(command) + " failed:\n" + result.output());
        }
        return result.output();
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
