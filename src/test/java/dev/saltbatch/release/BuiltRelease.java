package dev.saltbatch.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.Tools;
import dev.saltbatch.setup.Version;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The release that the manual's command builds in a fresh clone of the working tree. {@code -Dpackages=FOLDER} names one that is built already. */
final class BuiltRelease {
    static final String GUIDE = "docs/guides/install.md";

    private BuiltRelease() {}

    static Path folder() {
        String given = System.getProperty("packages");
        return given == null
                ? cloned().resolve("target/release")
                : Path.of(given).toAbsolutePath();
    }

    static Path deb() {
        return folder().resolve("saltbatch_" + Version.NUMBER + "_amd64.deb");
    }

    static Path rpm() {
        return folder().resolve("saltbatch-" + Version.NUMBER + "-1.x86_64.rpm");
    }

    static Path cloned() {
        return Tools.orSkip(() -> Tools.once(
                        Path.of("target/cloned").toAbsolutePath(),
                        "the release of " + lastChange(),
                        BuiltRelease::build))
                .resolve("saltbatch");
    }

    private static long lastChange() {
        return Manual.filesUnder(ServiceProcess.JAR.toString(), "bin", "src/packaging", "src/main/python").stream()
                .mapToLong(file -> file.toFile().lastModified())
                .max()
                .orElseThrow();
    }

    private static void build(Path folder) {
        Shell.check("bash", "-ec", """
                git init --quiet --bare "$0/origin.git"
                git=(git --git-dir "$0/origin.git" --work-tree . -c user.name=Test -c user.email=test@example.org)
                "${git[@]}" add --all
                "${git[@]}" commit --quiet --message 'The working tree'
                git clone --quiet "file://$0/origin.git" "$0/saltbatch"
                cd "$0/saltbatch"
                echo -Dspotless.check.skip >> .mvn/maven.config # the build that runs this test has checked that
                """ + Manual.block(GUIDE, "sh", "bin/release"), folder);
    }

    /** Saves the settings for the shared lab as that folder's application.yaml, with the lab's certificate in them. */
    static void configure(Path folder, int port) {
        var settings = new TreeMap<String, String>(Lab.shared().settings());
        settings.put(
                "spring.ssl.bundle.pem.lab.truststore.certificate",
                Scratch.read(Certificate.loopback().pem()));
        settings.put("server.port", Integer.toString(port));
        Scratch.write(folder.resolve("application.yaml"), Json.write(settings));
    }

    /** Through the command line that those words start, and judged by the minion. */
    static void runABatch(Daemon service, int port, Path folder, Object... commandLine) {
        String url = "http://127.0.0.1:" + port;
        service.await(() -> new Http(url).get("/actuator/health/readiness").status() == 200);
        Path made = Scratch.folder().resolve("made-by-the-minion");

        Shell.Result result = Shell.run(
                Map.of("SALTBATCH_URL", url, "SALTBATCH_TOKEN", Scratch.read(folder.resolve("saltbatch-data/token"))),
                Stream.concat(Stream.of(commandLine), Stream.of("run", "-b", "1", "web-00", "file.touch", made))
                        .toArray());

        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(made).exists();
    }
}
