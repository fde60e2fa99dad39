package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The packaged jar, as a process. */
public final class ServiceProcess implements AutoCloseable {
    /** {@code -Djar=FILE} names another, to compare it with this one. */
    public static final Path JAR =
            Path.of(System.getProperty("jar", "target/saltbatch.jar")).toAbsolutePath();

    /** The token of bob, a second operator of the shared service. */
    public static final String APPROVER = "approver-token-51d0";

    private static ServiceProcess shared;

    private final Path folder = Scratch.folder();
    private final int port = Scratch.port();
    private final Map<String, String> settings;
    private final List<String> javaArguments;
    private Process process;

    /** It starts quickly and runs slowly, so it is not for measuring. */
    public ServiceProcess(Map<String, String> settings) {
        this(QuickStart.arguments(), settings);
    }

    public ServiceProcess(Map<String, String> settings, List<String> jvmOptions) {
        this(
                Stream.concat(jvmOptions.stream(), Stream.of("-jar", JAR.toString()))
                        .toList(),
                settings);
    }

    private ServiceProcess(List<String> javaArguments, Map<String, String> settings) {
        this.settings = Json.merged(Api.TOKENS, settings);
        this.javaArguments = javaArguments;
        Scratch.closeAtExit(this);
    }

    /** Another jar, such as a release's. */
    public static ServiceProcess of(Path jar, Map<String, String> settings) {
        return new ServiceProcess(
                Stream.concat(QuickStart.OPTIONS.stream(), Stream.of("-jar", jar.toString()))
                        .toList(),
                settings);
    }

    /** One on the embedded database and the shared lab. Tests may kill it if they start it again. */
    public static synchronized ServiceProcess shared() {
        if (shared == null) {
            var settings = Lab.shared().settings();
            settings.put("saltbatch.masters.default.delivery-grace", "5");
            settings.putAll(Map.of("saltbatch.tokens.bob.secret", APPROVER, "saltbatch.tokens.bob.role", "operator"));
            shared = new ServiceProcess(settings).start();
        }
        return shared;
    }

    public ServiceProcess start() {
        return launch().awaitReady();
    }

    public ServiceProcess launch() {
        var command = new ArrayList<>(List.of(Shell.java()));
        command.addAll(javaArguments);
        command.add("--server.port=" + port);
        settings.forEach((name, value) -> command.add("--" + name + "=" + value));
        try {
            process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            folder.resolve("log").toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public ServiceProcess awaitReady() {
        Patience.until(() -> !isAlive() || isReady());
        assertThat(isAlive()).as(log()).isTrue();
        return this;
    }

    public boolean isReady() {
        try {
            return api().get("/actuator/health/readiness").status() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    public Api api() {
        return new Api("http://127.0.0.1:" + port, Api.OPERATOR);
    }

    public Path dataFolder() {
        return folder.resolve("saltbatch-data");
    }

    public String log() {
        return Scratch.read(folder.resolve("log"));
    }

    public void signal(String name) {
        Shell.check("sh", "-c", "kill -" + name + " " + process.pid());
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    public void stop() {
        process.destroy();
        Patience.until(() -> !process.isAlive());
    }

    @Override
    public void close() {
        if (isAlive()) {
            signal("CONT");
            stop();
        }
        if (process != null) {
            Scratch.write(Path.of("target/service-logs", port + ".log").toAbsolutePath(), log());
            process = null;
        }
        stopPostgresIn(folder);
    }

    /** Stops the PostgreSQL that outlived a killed service with that working folder. */
    public static void stopPostgresIn(Path folder) {
        postgresIn(folder).ifPresent(ProcessHandle::destroy);
    }

    /** The first process of the embedded database. */
    public ProcessHandle postgres() {
        return postgresIn(folder).orElseThrow();
    }

    private static Optional<ProcessHandle> postgresIn(Path folder) {
        return Scratch.read(folder.resolve("saltbatch-data/postgres/postmaster.pid"))
                .lines()
                .findFirst()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                .filter(postgres -> postgres.info().commandLine().orElse("").contains(folder.toString()));
    }
}
