package dev.saltbatch.lab;

import java.nio.file.Path;

/** A machine with Salt as its packages install it, on which the master runs as the user {@code salt}. It needs root. */
public final class PackagedMachine implements AutoCloseable {
    private static final Path SCRIPT = Lab.SOURCE.resolve("packaged.py");

    private final Path root = Scratch.folder();
    private final int port = Scratch.ports(3);
    private final Path python = Tools.orSkip(() -> Venv.salt().resolve("python"));
    private final Daemon machine;

    public PackagedMachine() {
        this(Tools.orSkip(Venv::salt));
    }

    /** With the Salt in that {@code bin} folder. */
    public PackagedMachine(Path salt) {
        Tools.orSkip(() -> Shell.check("unshare", "--mount", "true"));
        machine = new Daemon(python, "-B", SCRIPT, "boot", root, port, salt)
                .await(() -> !Scratch.read(root.resolve("machine")).isEmpty());
        Scratch.closeAtExit(this);
    }

    /** salt-api listens here, whatever the settings say. */
    public int port() {
        return port;
    }

    /** Runs the commands as root, and returns their output. */
    public String run(String commands) {
        return Shell.check(python, "-B", SCRIPT, "run", root, commands);
    }

    /** Saves a block of the manual under the name in its first line. */
    public void save(String block) {
        run(Manual.saving(block));
    }

    @Override
    public void close() {
        Shell.check(python, "-B", Lab.SOURCE.resolve("saltlab.py"), "down", root);
        machine.close();
    }
}
