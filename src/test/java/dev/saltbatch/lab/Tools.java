package dev.saltbatch.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.springframework.util.FileSystemUtils;

/** Programs that the tests need and the build does not. Each is fetched once into the user's cache folder. */
public final class Tools {
    private Tools() {}

    /** The {@code bin} folder with helm, kubectl, kube-apiserver and etcd. It needs {@code micromamba}. */
    public static Path kubernetes() {
        return fromCondaForge(
                        "kubernetes", "kubernetes-helm=4.2.0 kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd")
                .resolve("bin");
    }

    public static Path nginx() {
        return fromCondaForge("nginx", "nginx=1.31.1").resolve("sbin/nginx");
    }

    private static Path fromCondaForge(String name, String packages) {
        return once(name, packages, folder -> createEnvironment(folder, packages));
    }

    private static void createEnvironment(Path folder, String packages) {
        Shell.check(Stream.concat(
                        Stream.of(
                                "micromamba",
                                "create",
                                "--yes",
                                "--quiet",
                                "--channel",
                                "conda-forge",
                                "--prefix",
                                folder),
                        Stream.of(packages.split(" ", -1)))
                .toArray());
    }

    public static Path keycloak() {
        String artifact = "org.keycloak:keycloak-quarkus-dist:26.4.7:tar.gz";
        return once(
                        "keycloak",
                        artifact,
                        folder -> Shell.check(
                                "./mvnw",
                                "--quiet",
                                "dependency:unpack",
                                "-Dartifact=" + artifact,
                                "-Dmdep.overWriteReleases",
                                "-DoutputDirectory=" + folder))
                .resolve("keycloak-26.4.7");
    }

    /** The jar of that commit, built from the clone's history without its checks and tests. */
    public static Path release(String commit) {
        return once("release", commit, folder -> {
                    Path pom = Scratch.write(
                            folder.resolve("pom.xml"),
                            Shell.check("git", "show", commit + ":pom.xml")
                                    .replaceAll("<arg>-Xplugin:ErrorProne.*</arg>", ""));
                    Path source = folder.resolve("source.tar");
                    Shell.check("git", "archive", "--output", source, commit, "src/main", "db");
                    Shell.check("tar", "-xf", source, "-C", folder);
                    Shell.check(
                            "./mvnw",
                            "--quiet",
                            "--file",
                            pom,
                            "-Dmaven.test.skip",
                            "-Dspotless.check.skip",
                            "-Dmaven.compiler.proc=none",
                            "package");
                })
                .resolve("target/saltbatch.jar");
    }

    /** The folder of that name, filled by {@code install} unless it holds {@code wanted} already. */
    static Path once(String name, String wanted, Consumer<Path> install) {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        return once(Path.of(cache, "saltbatch", name), wanted, install);
    }

    public static synchronized Path once(Path folder, String wanted, Consumer<Path> install) {
        Path complete = folder.resolve("installed");
        try (FileChannel lock = FileChannel.open(
                Files.createDirectories(folder.getParent()).resolve(folder.getFileName() + ".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            lock.lock(); // against the other JVM of the tests
            if (!Scratch.read(complete).equals(wanted)) {
                System.out.println("Installing " + wanted + " into " + folder + " (once).");
                FileSystemUtils.deleteRecursively(folder.toFile());
                install.accept(folder);
                Scratch.write(complete, wanted);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return folder;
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

    /** The {@code bin} folder with the versions of SUSE's masters: Salt 3006.0 on Python 3.6. */
    public static Path suseSalt() {
        return once("suse-salt", "python=3.6 salt==3006.0 cherrypy", folder -> {
                    createEnvironment(folder, "python=3.6 pip");
                    Shell.check(folder.resolve("bin/pip"), "install", "--quiet", "salt==3006.0", "cherrypy");
                })
                .resolve("bin");
    }

    /** The root of a minimal Debian without Java. Its cache has the packages that the tests install there. It needs root. */
    public static Path debian() {
        String commands = """
    debootstrap --variant=minbase --include=systemd,dbus,python3,sudo bookworm "$0"
    chroot "$0" apt-get install -qq --download-only default-jre-headless
    chroot "$0" apt-get install -qq --download-only --no-install-recommends rpm
    """;
        return once(
                        "debian",
                        commands,
                        folder -> Shell.check("unshare", "--mount", "sh", "-ec", commands, folder.resolve("root")))
                .resolve("root");
    }

    /** The {@code bin} folder of a whole PostgreSQL, with its clients. */
    public static Path postgres() {
        return fromCondaForge("postgres", "postgresql=17").resolve("bin");
    }
}
