package dev.saltbatch.store.embedded;

import dev.saltbatch.setup.DataFolder;
import dev.saltbatch.setup.SetupException;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import io.zonky.test.db.postgres.util.LinuxUtils;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

/** A real PostgreSQL in the data folder. The library is made for tests, so most of this undoes its defaults. */
public final class EmbeddedDatabase implements JdbcConnectionDetails, AutoCloseable {
    private static final String MAJOR_VERSION = "17";
    private static final String USER = "postgres";
    private static final Logger log = LoggerFactory.getLogger(EmbeddedDatabase.class);

    private final Path data;
    private final FileChannel lock;
    private final String password;
    private final EmbeddedPostgres postgres;

    /** Listens on loopback at {@code port}, or at any free one if that is 0. */
    public EmbeddedDatabase(DataFolder folder, int port) throws IOException {
        data = folder.resolve("postgres");
        checkUsable(data);
        lock = lock(folder.resolve("lock"));
        password = passwordIn(folder);
        stopOrphan(data);
        requireFree(port);
        Path unfinished = folder.resolve("postgres.initialising");
        if (Files.exists(unfinished) || !Files.exists(data)) {
            Files.write(unfinished, new byte[0]);
            FileSystemUtils.deleteRecursively(data); // a first start was cut short, before anything was accepted
            FileSystemUtils.deleteRecursively(folder.resolve("postgres-binaries"));
        }
        postgres = EmbeddedPostgres.builder()
                .setOverrideWorkingDirectory(Files.createDirectories(folder.resolve("postgres-binaries"))
                        .toFile())
                .setDataDirectory(data)
                .setCleanDataDirectory(false)
                .setRegisterShutdownHook(false)
                .setPort(port)
                .setPGStartupWait(Duration.ofMinutes(2)) // crash recovery comes first
                // These become options of initdb, so there is no moment at which local users are trusted.
                .setLocaleConfig("auth", "scram-sha-256")
                .setLocaleConfig("pwfile", folder.resolve("postgres-password").toString())
                .setLocaleConfig("locale", "C")
                .setConnectConfig("password", password)
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("unix_socket_directories", "")
                .setServerConfig("logging_collector", "on") // its output must outlive a killed JVM
                .setServerConfig("log_filename", "postgresql-%a.log")
                .setServerConfig("log_truncate_on_rotation", "on")
                .setServerConfig("log_error_verbosity", "terse")
                .start();
        Files.deleteIfExists(unfinished);
        log.info("Using the embedded PostgreSQL in {}.", data);
    }

    /** The library would wait two minutes for a PostgreSQL that cannot listen. */
    private void requireFree(int port) throws IOException {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException | IllegalArgumentException e) {
            lock.close();
            throw new SetupException("saltbatch.embedded-port: " + port + " is in use, or is no port. Give another.");
        }
    }

    boolean hasDied() throws IOException {
        return postmaster(pidFile(data))
                .filter(process -> serves(process, data))
                .isEmpty();
    }

    /** Starts it with the options that it last had, which PostgreSQL keeps in a file. It fails while processes of the old one remain. */
    void restart() throws IOException, InterruptedException {
        Files.deleteIfExists(data.resolve("postmaster.pid"));
        Path postgresProgram =
                Path.of(Files.readString(data.resolve("postmaster.opts")).replaceFirst("(?s) \".*", ""));
        // PostgreSQL refuses to run as root.
        var command = new ArrayList<String>(LinuxUtils.isUnshareAvailable() ? List.of("unshare", "-U") : List.of());
        command.addAll(List.of(
                postgresProgram.resolveSibling("pg_ctl").toString(), "restart", "--wait", "-D", data.toString()));
        new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    /** The way to the folder's PostgreSQL, if a service is running it. */
    public static Optional<DataSource> running(DataFolder folder) throws IOException {
        Path data = folder.resolve("postgres");
        checkUsable(data);
        List<String> lines = pidFile(data);
        return postmaster(lines)
                .filter(process -> serves(process, data) && lines.size() > 3)
                .map(process -> new DriverManagerDataSource(urlOf(lines.get(3).strip()), USER, passwordIn(folder)));
    }

    private static String passwordIn(DataFolder folder) {
        return folder.secret("postgres-password", HexFormat.of()::formatHex);
    }

    /** Its first line is the process id, and its fourth the port. */
    private static List<String> pidFile(Path data) throws IOException {
        Path file = data.resolve("postmaster.pid");
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    private static Optional<ProcessHandle> postmaster(List<String> pidFile) {
        return pidFile.stream()
                .findFirst()
                .map(String::strip)
                .filter(number -> number.matches("\\d{1,9}"))
                .flatMap(number -> ProcessHandle.of(Long.parseLong(number)));
    }

    private static String urlOf(Object port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    private static FileChannel lock(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new SetupException("Another Saltbatch is using the data folder " + file.getParent()
                    + ". Stop it, or set saltbatch.data-dir; replicas need an external PostgreSQL.");
        }
        return channel;
    }

    /** PostgreSQL refuses both of these, and the library then only says that it gave up waiting. */
    private static void checkUsable(Path data) throws IOException {
        if (!Files.exists(data)) {
            return;
        }
        String owner = Files.getOwner(data).getName();
        if (!Files.isWritable(data) || !Files.getOwner(data).equals(currentUser(data))) {
            throw new SetupException(
                    data + " belongs to " + owner + ". Run as that user, or change the folder's owner.");
        }
        Path versionFile = data.resolve("PG_VERSION");
        String version =
                Files.exists(versionFile) ? Files.readString(versionFile).strip() : "";
        if (!version.isEmpty() && !version.equals(MAJOR_VERSION)) {
            throw new SetupException(
                    data + " holds a database of PostgreSQL " + version + ", and the embedded one is " + MAJOR_VERSION
                            + ". Convert it with pg_upgrade, or serve it yourself and set spring.datasource.url.");
        }
    }

    private static UserPrincipal currentUser(Path data) throws IOException {
        Path file = Files.createTempFile(data.getParent(), "owner", null);
        try {
            return Files.getOwner(file);
        } finally {
            Files.delete(file);
        }
    }

    /** After {@code kill -9} of the service, its PostgreSQL lives on. The number in the file may be a stranger's by now. */
    private static void stopOrphan(Path data) throws IOException {
        Optional<ProcessHandle> orphan = postmaster(pidFile(data));
        if (orphan.isPresent() && serves(orphan.get(), data)) {
            log.info("Stopping the PostgreSQL that an earlier run left behind.");
            try {
                String stop = "kill -INT " + orphan.get().pid(); // SIGTERM would wait for clients
                new ProcessBuilder("sh", "-c", stop).start().waitFor();
                for (int tries = 0; tries < 1200 && serves(orphan.get(), data); tries++) {
                    TimeUnit.MILLISECONDS.sleep(50);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        if (orphan.isEmpty() || !serves(orphan.get(), data)) {
            Files.deleteIfExists(data.resolve("postmaster.pid"));
        }
    }

    private static boolean serves(ProcessHandle process, Path data) {
        return process.info()
                .commandLine()
                .filter(line -> line.contains("postgres") && line.contains("-D ") && mentions(line, data))
                .isPresent();
    }

    /** Compares files, not names: the same folder may have been reached through a link. */
    private static boolean mentions(String commandLine, Path data) {
        String folder = commandLine.replaceFirst("^.*? -D ", "").replaceFirst(" -p \\d+.*$", "");
        try {
            return Files.isSameFile(Path.of(folder), data);
        } catch (IOException gone) {
            return false;
        }
    }

    @Override
    public String getJdbcUrl() {
        return urlOf(postgres.getPort());
    }

    @Override
    public String getUsername() {
        return USER;
    }

    @Override
    public String getPassword() {
        return password;
    }

    @Override
    public void close() throws IOException {
        postgres.close();
        lock.close();
    }
}
