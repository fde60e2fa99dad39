package dev.saltbatch.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Python programs from PyPI, installed once into the user's cache folder. */
public final class Venv {
    public static final String SALT_VERSION = System.getProperty("salt.version", "3008.4");

    private Venv() {}

    /** The {@code bin} folder with Salt in it. */
    public static Path salt() {
        if (!Files.isDirectory(Path.of("/proc/self"))) {
            throw new IllegalStateException("The Salt lab runs only on Linux.");
        }
        return with("salt-" + SALT_VERSION, "salt==" + SALT_VERSION, "cherrypy", "ws4py");
    }

    public static synchronized Path with(String name, String... packages) {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        Path venv = Path.of(cache, "saltbatch", name);
        Path complete = venv.resolve("installed");
        String wanted = String.join(" ", packages);
        if (!Scratch.read(complete).equals(wanted) || !Files.exists(venv.resolve("bin/python"))) {
            System.out.println("Installing " + wanted + " into " + venv + " (once).");
            Shell.check("python3", "-m", "venv", "--clear", venv);
            Shell.check(Stream.concat(Stream.of(venv.resolve("bin/pip"), "install", "--quiet"), Stream.of(packages))
                    .toArray());
            Scratch.write(complete, wanted);
        }
        return venv.resolve("bin");
    }

    /** Skips the test if a tool cannot be had; with {@code CI=true} that is a failure. */
    public static <T> T orSkip(Supplier<T> tool) {
        try {
            return tool.get();
        } catch (RuntimeException e) {
            Assumptions.assumeTrue("true".equals(System.getenv("CI")), e.getMessage());
            throw e;
        }
    }
}
