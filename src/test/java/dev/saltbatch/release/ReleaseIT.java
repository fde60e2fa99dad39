package dev.saltbatch.release;

import static dev.saltbatch.release.BuiltRelease.GUIDE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Daemon;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.setup.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The files of a release, and the two ways to run Saltbatch without installing it. */
class ReleaseIT {
    private final Path folder = Scratch.folder();
    private final int port = Scratch.port();

    @AfterEach
    void stopTheDatabase() {
        ServiceProcess.stopPostgresIn(folder);
    }

    @Test
    void eachFileThatTheManualNamesHasItsChecksum() {
        List<String> listed = Scratch.read(BuiltRelease.folder().resolve("SHA256SUMS"))
                .lines()
                .map(line -> line.substring(66))
                .toList();

        assertThat(listed).hasSize(5).allMatch(Scratch.read(Path.of(GUIDE))::contains);
    }

    @Test
    void theSbomListsJustTheLibrariesThatAreShipped() {
        JsonNode sbom =
                Json.strict(Scratch.read(BuiltRelease.folder().resolve("saltbatch-" + Version.NUMBER + ".cdx.json")));
        List<String> listed = sbom.get("components")
                .valueStream()
                .map(library -> library.get("name").asString() + "-"
                        + library.get("version").asString())
                .toList();

        assertThat(sbom.at("/metadata/component/version").asString()).isEqualTo(Version.NUMBER);
        assertThat(listed).noneMatch(name -> name.contains("junit"));
        assertThat(Shell.check("rpm", "--query", "--list", "--package", BuiltRelease.rpm())
                        .lines()
                        .filter(file -> file.contains("/saltbatch/lib/")))
                .hasSizeGreaterThan(100)
                .allMatch(jar -> listed.stream().anyMatch(name -> jar.contains("/" + name)));
    }

    @Test
    void theLintersFindNothing() {
        assertThat(Shell.check("lintian", "--fail-on", "error,warning", BuiltRelease.deb()))
                .doesNotContain("E: ", "W: ");
        assertThat(Shell.check("rpmlint", "--config", "src/packaging/rpmlint.toml", BuiltRelease.rpm()))
                .contains("0 errors, 0 warnings");
        assertThat(
                        Shell.check(
                                "sh",
                                "-c",
                                "shellcheck .ci/run bin/* src/packaging/unpack src/packaging/linux/saltbatch src/packaging/deb/p* src/test/saltlab/*.sh"))
                .isEmpty();
    }

    @Test
    void theArchiveRunsABatchWithItsClassesShared() {
        BuiltRelease.configure(folder, port);
        String commands = Manual.filledIn(
                Manual.block(GUIDE, "sh", "tar -xzf"),
                "-xzf ",
                "-xzf " + BuiltRelease.folder() + "/",
                "bin/saltbatch\n",
                "cd ..; saltbatch-*/bin/saltbatch\n");
        Path home = folder.resolve("saltbatch-" + Version.NUMBER);

        try (var service = new Daemon("bash", "-ec", "cd " + folder + "\n" + commands)) {
            BuiltRelease.runABatch(service, port, folder, home.resolve("bin/saltbatch"));
        }

        assertThat(Shell.run(Map.of("JAVA_OPTS", "-Xlog:class+load"), home.resolve("bin/saltbatch"), "--version")
                        .output())
                .contains("dev.saltbatch.cli.Cli source: shared objects file", "\nSaltbatch " + Version.NUMBER + "\n");
        assertThat(Shell.check(
                        "env",
                        "MANWIDTH=200",
                        "man",
                        "--warnings",
                        "--local-file",
                        home.resolve("share/man/man1/saltbatch.1.gz")))
                .startsWith("SALTBATCH(1)")
                .contains("saltbatch init", "saltbatch pool clear", "--max-failures", "EXIT STATUS")
                .doesNotContain("warning:");
        assertThat(Shell.check(
                        "bash",
                        "-c",
                        ". $0; complete -p saltbatch",
                        home.resolve("share/bash-completion/completions/saltbatch")))
                .contains("_complete_saltbatch");
    }

    @Test
    void aCloneRunsABatchFromAnotherFolder() throws IOException {
        BuiltRelease.configure(folder, port);
        Path link = Files.createSymbolicLink(
                folder.resolve("saltbatch"), BuiltRelease.cloned().resolve("bin/saltbatch"));
        String commands = Manual.filledIn(
                Manual.block(GUIDE, "sh", "mvnw package"), "bin/saltbatch", "cd " + folder + "; ./saltbatch");

        try (var service = new Daemon("bash", "-ec", "cd " + BuiltRelease.cloned() + "\n" + commands)) {
            BuiltRelease.runABatch(service, port, folder, link);
        }
    }
}
