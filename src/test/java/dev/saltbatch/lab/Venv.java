package dev.saltbatch.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Python programs from PyPI, installed once into the user's cache folder. */
public final class Venv {
    public static final String SALT_VERSION = System.getProperty("salt.version", "3008.4");

    private Venv() {}

    /** The {@code bin} folder with Salt in it. */
    public static Path salt() {
        return salt(SALT_VERSION);
    }

    public static Path salt(String version) {
        if (!Files.isDirectory(Path.of("/proc/self"))) {
            throw new IllegalStateException("The Salt lab runs only on Linux.");
        }
        return with("salt-" + version, "salt==" + version, "cherrypy", "ws4py", "psycopg2-binary");
    }

    public static Path with(String name, String... packages) {
        return Tools.once(name, String.join(" ", packages), venv -> {
                    Shell.check("python3", "-m", "venv", venv);
                    Shell.check(
                            Stream.concat(Stream.of(venv.resolve("bin/pip"), "install", "--quiet"), Stream.of(packages))
                                    .toArray());
                })
                .resolve("bin");
    }
}
