package dev.saltbatch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.springframework.util.FileSystemUtils;

/** Folders and ports for what the tests start, and their clean-up when the JVM ends. */
public final class Scratch {
    private static final Deque<AutoCloseable> AT_EXIT = new ConcurrentLinkedDeque<>();

    /** Below the ports that the kernel hands to clients, so that a port is still free when its server restarts. Each JVM of the tests has its own range. */
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(
            12_000 + Integer.parseInt(System.getProperty("fork", "0")) % 3 * 6000 + new Random().nextInt(40) * 100);

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::cleanUp));
    }

    private Scratch() {}

    /** In the system's folder for temporary files, because Salt's socket paths must be short. */
    public static Path folder() {
        try {
            Path folder = Files.createTempDirectory("saltbatch");
            closeAtExit(() -> FileSystemUtils.deleteRecursively(folder));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static int port() {
        return ports(1);
    }

    /** The first of {@code count} free ports in a row. */
    static int ports(int count) {
        while (true) {
            int first = NEXT_PORT.getAndAdd(count);
            if (IntStream.range(first, first + count).allMatch(Scratch::isFree)) {
                return first;
            }
        }
    }

    public static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    public static <T extends AutoCloseable> T closeAtExit(T resource) {
        AT_EXIT.push(resource);
        return resource;
    }

    private static void cleanUp() {
        for (AutoCloseable resource = AT_EXIT.poll(); resource != null; resource = AT_EXIT.poll()) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("Could not clean up: " + e);
            }
        }
    }

    public static String read(Path file) {
        try {
            return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
