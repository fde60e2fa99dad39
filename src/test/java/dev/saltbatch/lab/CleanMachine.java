package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A minimal Debian, booted by its own systemd in a container that has only a loopback of its own. So the manual's commands run
 * with their real paths and ports. It needs root, and only one can run at a time.
 */
public final class CleanMachine implements AutoCloseable {
    private final Daemon container;
    private final Path root = Scratch.folder().resolve("root");

    /** {@code files} is the working folder of every command. */
    public CleanMachine(Path files) {
        Path venv = Tools.orSkip(Venv::salt).getParent();
        Shell.check("cp", "-a", Tools.orSkip(Tools::debian), root);
        container = new Daemon(
                "systemd-nspawn",
                "--quiet",
                "--register=no",
                "--keep-unit",
                "--console=passive",
                "--link-journal=no",
                "--private-network",
                "--machine=saltbatch-test",
                "--hostname=localhost",
                "--directory",
                root,
                "--bind-ro=" + files + ":/files",
                "--bind-ro=" + venv + ":/opt/venv",
                "--boot");
        container.await(() -> systemd().isPresent()
                && attempt("systemctl is-system-running").output().matches("(running|degraded)\n"));
    }

    private Optional<ProcessHandle> systemd() {
        return container
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("/systemd"))
                .findFirst();
    }

    /** Runs the commands as root, until one fails. */
    public Shell.Result attempt(String commands) {
        return Shell.run(
                Map.of(),
                "nsenter",
                "--target",
                systemd().orElseThrow().pid(),
                "--all",
                "--root",
                "--wd",
                "env",
                "-i",
                "HOME=/root",
                "PATH=/usr/sbin:/usr/bin",
                "DEBIAN_FRONTEND=noninteractive",
                "timeout",
                2 * Patience.LIMIT.toSeconds(),
                "bash",
                "-ec",
                "cd /files\n" + commands);
    }

    public String run(String commands) {
        Shell.Result result = attempt(commands);
        assertThat(result.exitCode()).as(commands + "\n" + result.output()).isZero();
        return result.output();
    }

    /** Saves a block of the manual under the name in its first line. */
    public void save(String block) {
        run(Manual.saving(block));
    }

    @Override
    public void close() {
        container.close();
        Shell.check("rm", "-rf", root);
    }
}
