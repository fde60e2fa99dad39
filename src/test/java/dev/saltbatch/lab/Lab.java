package dev.saltbatch.lab;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A real Salt master, salt-api and minions on loopback. */
public final class Lab implements AutoCloseable {
    public static final String PASSWORD = "lab-secret";
    public static final Path SOURCE = Path.of("src/test/saltlab").toAbsolutePath();

    /** Matches six real minions and the key without a minion. */
    public static final String SIX_AND_A_DEAD_KEY = "*-0[0-5]";

    public static final List<String> SIX = List.of("db-01", "db-03", "db-05", "web-00", "web-02", "web-04");

    private static Lab shared;

    private final Path salt;
    private final Path root = Scratch.folder();
    private final int port = Scratch.ports(3);

    public Lab(Path salt, int minions, int ghosts, Map<String, ?> masterConfig) {
        this.salt = salt;
        Scratch.closeAtExit(this);
        run(
                "up",
                root,
                "--salt",
                salt,
                "--port",
                port,
                "--minions",
                minions,
                "--ghosts",
                ghosts,
                "--gone",
                1,
                "--master-config",
                Json.write(masterConfig));
    }

    /** Eight minions, a dead key and forty stand-ins, for tests that leave them as they found them. */
    public static synchronized Lab shared() {
        if (shared == null) {
            shared = new Lab(Tools.orSkip(Venv::salt), 8, 40, Map.of());
        }
        return shared;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public int port() {
        return port;
    }

    public Path root() {
        return root;
    }

    /** The service's settings for this master under {@code name}, logged in as {@code user}. */
    public Map<String, String> settings(String name, String user) {
        String prefix = "saltbatch.masters." + name;
        var settings = new HashMap<String, String>();
        settings.put(prefix + ".url", url());
        settings.put(prefix + ".username", user);
        settings.put(prefix + ".password", PASSWORD);
        settings.put(prefix + ".eauth", "sharedsecret");
        settings.put(prefix + ".stream", System.getProperty("salt.stream", "auto"));
        return settings;
    }

    public Map<String, String> settings() {
        return settings("default", "saltbatch");
    }

    /** SIGKILL for {@code master}, {@code api} or a minion. */
    public void kill(String name) {
        run("kill", root, name);
    }

    public void start(String name) {
        run("start", root, name);
    }

    /** Starts a minion that was killed, and waits until it answers. */
    public void revive(String minion) {
        start(minion);
        awaitAnswer(minion);
    }

    public void awaitAnswer(String minion) {
        Patience.until(() -> call(Map.of(
                        "client", "local", "tgt", minion, "fun", "test.ping", "timeout", 1, "gather_job_timeout", 1))
                .path(minion)
                .asString("")
                .equals("true"));
    }

    /** One salt-api call as the administrator. */
    public JsonNode call(Map<String, ?> call) {
        return new Http(url())
                .post("/run", List.of(Json.merged(credentials("admin"), call)))
                .json()
                .at("/return/0");
    }

    public static Map<String, Object> credentials(String user) {
        return Map.of("username", user, "password", PASSWORD, "eauth", "sharedsecret");
    }

    private void run(Object... arguments) {
        Shell.check(Stream.concat(Stream.of(salt.resolve("python"), SOURCE.resolve("saltlab.py")), Stream.of(arguments))
                .toArray());
    }

    @Override
    public void close() {
        run("down", root);
    }
}
