package dev.saltbatch.lab;

import dev.saltbatch.batch.model.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A real Salt master, salt-api and minions on loopback. */
public final class Lab implements AutoCloseable {
    public static final String PASSWORD = "lab-secret";
    public static final Path EXTENSION = Path.of("src/main/python").toAbsolutePath();
    public static final Path ENGINE = EXTENSION.resolve("saltext/saltbatch/engines/saltbatch.py");
    public static final Path ENGINE_TESTS = Path.of("src/test/engine").toAbsolutePath();
    public static final Path SOURCE = Path.of("src/test/saltlab").toAbsolutePath();

    /** Matches six real minions and the key without a minion. */
    public static final String SIX_AND_A_DEAD_KEY = "*-0[0-5]";

    public static final List<String> SIX = List.of("db-01", "db-03", "db-05", "web-00", "web-02", "web-04");

    private static Lab shared;

    private final Path salt;
    private final Path root = Scratch.folder();
    private final int port = Scratch.ports(9);
    private final LabOptions options;
    private Daemon proxy;

    Lab(LabOptions options) {
        this.options = options;
        this.salt = Tools.orSkip(() -> Venv.salt(options.version));
        Scratch.closeAtExit(this);
        var up = new ArrayList<Object>(List.of("up", root, "--salt", salt, "--port", port, "--gone", options.deadKeys));
        up.addAll(List.of(
                "--minions", options.minions, "--ghosts", options.ghosts, "--set", Json.write(options.settings)));
        up.addAll(List.of("--certificate", Certificate.loopback().pem().getParent()));
        up.addAll(List.of("--ssh-hosts", options.sshHosts));
        if (options.front == LabOptions.Front.ENGINE) {
            up.addAll(List.of("--engine", ENGINE));
        } else if (options.front != LabOptions.Front.OWN_TLS) {
            up.add("--plain");
        }
        if (options.pair != null) {
            up.addAll(List.of("--pair", Text.word(options.pair)));
        }
        if (options.syndic) {
            up.add("--syndic");
        }
        try {
            run(up.toArray());
        } catch (RuntimeException e) {
            run("down", root); // or what has started would run beside all later tests
            throw e;
        }
        if (options.front == LabOptions.Front.TLS_PROXY) {
            proxy = TlsProxy.start(port(), port);
        }
    }

    /** Eight minions, a dead key and forty stand-ins, for tests that leave them as they found them. */
    public static synchronized Lab shared() {
        if (shared == null) {
            shared = LabOptions.minions(8).ghosts(40).start();
        }
        return shared;
    }

    public String url() {
        return urlVia(port());
    }

    /** That of a pair's second salt-api. */
    public String secondUrl() {
        return urlVia(port + 4);
    }

    /** The address through a {@link TcpProxy} on that port. */
    public String urlVia(int otherPort) {
        return (options.front == LabOptions.Front.PLAIN ? "http" : "https") + "://127.0.0.1:" + otherPort
                + options.settings.getOrDefault("api", Map.of()).getOrDefault("root_prefix", "");
    }

    public int port() {
        return options.front == LabOptions.Front.TLS_PROXY ? port + 5 : port;
    }

    public Path root() {
        return root;
    }

    /** The service's settings for this master under {@code name}, logged in as {@code user}. */
    public Map<String, String> settings(String name, String user) {
        String prefix = "saltbatch.masters." + name;
        var settings = new HashMap<String, String>();
        settings.put(prefix + ".url", url());
        if (options.front == LabOptions.Front.ENGINE) {
            settings.put(prefix + ".engine-url", "https://127.0.0.1:" + enginePort());
        }
        if (options.pair != null) {
            settings.put(prefix + ".peers[0].url", secondUrl());
        }
        if (options.pair != null && options.front == LabOptions.Front.ENGINE) {
            settings.put(prefix + ".peers[0].engine-url", "https://127.0.0.1:" + (port + 8));
        }
        settings.put(prefix + ".username", user);
        settings.put(prefix + ".password", PASSWORD);
        settings.put(prefix + ".eauth", "sharedsecret");
        settings.put(prefix + ".stream", System.getProperty("salt.stream", "auto"));
        settings.put(prefix + ".syndic", Boolean.toString(options.syndic));
        settings.put(prefix + ".ssl-bundle", "lab");
        settings.put(
                "spring.ssl.bundle.pem.lab.truststore.certificate",
                "file:" + Certificate.loopback().pem());
        return settings;
    }

    public Map<String, String> settings() {
        return settings("default", "saltbatch");
    }

    /** SIGKILL for {@code master}, {@code api}, the same with a 2, or a minion. */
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

    public void restart(String minion) {
        kill(minion);
        revive(minion);
    }

    /** Starts a second process with that minion's id and key, named {@code <minion>-twin}. */
    public void startTwin(String minion) {
        run("twin", root, minion);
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
        if (proxy != null) {
            proxy.close();
        }
        run("down", root);
    }

    public int enginePort() {
        return port + 6;
    }
}
