package dev.saltbatch.cli.setup;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.salt.format.YamlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description =
                "On the Salt master: write the account, a certificate, the engine and the settings of both sides, and run doctor."
                        + " It keeps what is there, and restarts nothing.")
public final class InitCommand extends Subcommand implements Callable<Integer> {
    private static final Path PACKAGE_SETTINGS = Path.of("/etc/saltbatch");

    @Option(
            names = {"-c", "--config-dir"},
            paramLabel = "FOLDER",
            description = "Salt's. Default: /etc/salt.")
    Path saltFolder = Path.of("/etc/salt");

    @Option(
            names = "--settings-dir",
            paramLabel = "FOLDER",
            description = "Where the service's master.yaml goes. Default: /etc/saltbatch.")
    Path serviceFolder = PACKAGE_SETTINGS;

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description =
                    "This master's name or IPv4 address, if the service runs on another machine. Without it, the engine listens only on loopback.")
    private @Nullable String host;

    @Option(names = "--port", paramLabel = "PORT", description = "The engine's. Default: " + InitPlan.USUAL_PORT + ".")
    private @Nullable Integer port;

    @Option(names = "--dry-run", description = "Only show what would be written.")
    boolean dryRun;

    @Option(
            names = "--print",
            description = "Write nothing, and print the files as a Salt state. It holds the password and the key.")
    boolean print;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before writing. Only a terminal is asked.")
    boolean yes;

    @Override
    public Integer call() {
        if (host != null && !host.matches("[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?")) {
            throw Exit.badInput("--host takes a name such as salt.example.com, without https:// and without a port.");
        }
        if (port != null && (port < 1024 || port > 65_535)) {
            throw Exit.badInput("--port takes a number from 1024 to 65535.");
        }
        if (ServiceUser.NAME != null && !ServiceUser.isRoot()) {
            throw Exit.badInput("This command reads and writes the master's settings. Run it with sudo.");
        }

        var plan = new InitPlan(
                saltFolder.toAbsolutePath().normalize(),
                serviceFolder.toAbsolutePath().normalize(),
                host,
                port);
        if (print) {
            printStates(plan);
            return Exit.SUCCEEDED;
        }

        plan.replacedKeys()
                .forEach(key -> terminal()
                        .remark("The " + key + " in " + plan.main
                                + " is not in effect, because another file replaces it. Keep it in master.d."));
        show(plan);
        if (dryRun) {
            return Exit.SUCCEEDED;
        }
        if (!plan.drafts.isEmpty() && !yes && terminal().refuses("Write these files?")) {
            throw Exit.badInput("Nothing is written.");
        }
        plan.drafts.forEach(InitCommand::write);
        return endWithDoctor(plan);
    }

    private void printStates(InitPlan plan) {
        output().open();
        terminal().line("#!yaml\n" + YamlWriter.write(plan.states()));
        terminal()
                .remark(
                        "Nothing is written. The state holds the account's password and the engine's key, so keep it private.");
    }

    private void show(InitPlan plan) {
        terminal()
                .line(
                        plan.drafts.isEmpty()
                                ? "Everything is in place, so there is nothing to write."
                                : dryRun ? "These files would be written:" : "These files are to be written:");
        for (Draft draft : plan.drafts) {
            terminal()
                    .line("\n" + draft.path() + (Files.exists(draft.path()) ? " (changed): " : " (new): ")
                            + draft.purpose() + ".");
            if (draft.isShown()) {
                terminal().line(draft.text().indent(4).stripTrailing());
            }
        }
    }

    private static void write(Draft draft) {
        try {
            draft.write();
        } catch (IOException e) {
            throw new Exit.Now(
                    Exit.FAILED,
                    draft.path() + " cannot be written (" + e.getClass().getSimpleName()
                            + "). Run init again as root, and it goes on from there.");
        }
    }

    /** A master that has yet to be restarted is no fault of this run. */
    private int endWithDoctor(InitPlan plan) {
        boolean isPackaged = ServiceUser.NAME != null && PACKAGE_SETTINGS.equals(plan.serviceFile.getParent());
        String settings = "--spring.config.import=" + plan.serviceFile;
        terminal().line("\nThis is what doctor finds now:\n");
        int verdict = ServiceUser.run(isPackaged ? List.of("doctor") : List.of("doctor", settings));
        if (plan.drafts.stream().allMatch(draft -> draft.path().equals(plan.serviceFile))) {
            return verdict;
        }

        terminal()
                .line(
                        "\nThe files are written. The master reads them when it starts, and until then doctor cannot reach the engine. Next:\n");
        terminal().line("    systemctl restart salt-master");
        if (host != null) {
            terminal()
                    .line(
                            "\nThen copy " + plan.serviceFile
                                    + " into /etc/saltbatch on the service's machine, for the group saltbatch to read, and restart the service.");
        } else if (isPackaged) {
            terminal().line("    systemctl enable saltbatch\n    systemctl restart saltbatch\n    saltbatch doctor");
        } else {
            terminal()
                    .line("    saltbatch doctor " + settings + "\n    saltbatch " + settings
                            + "\n\nLet the user who runs those two own " + plan.serviceFile + ".");
        }
        return Exit.SUCCEEDED;
    }
}
