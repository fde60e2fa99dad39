package dev.saltbatch.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The release's number, which the build takes from pom.xml. */
public final class Version {
    public static final String NUMBER = read();

    private Version() {}

    private static String read() {
        try (InputStream text = requireNonNull(Version.class.getResourceAsStream("/version.txt"))) {
            return new String(text.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
