package dev.saltbatch.cli;

import dev.saltbatch.setup.SetupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code backup} and {@code restore}. Like {@code doctor}, they take the service's settings and go to the database themselves. */
public final class BackupCommands {
    /** What to do with the file. */
    public enum Action {
        BACK_UP,
        RESTORE,
        REPLACE
    }

    /** The work, which lives outside the command line. It returns what to tell the operator, or throws a {@link SetupException}. */
    public interface Work {
        String run(Action action, Path file, List<String> settings);
    }

    private BackupCommands() {}

    private abstract static class OnFile implements Runnable {
        @Parameters(paramLabel = "FILE")
        String file = "";

        @CommandLine.Unmatched
        List<String> settings = new ArrayList<>();

        private final Work work;
        private final Terminal terminal;

        OnFile(Work work, Terminal terminal) {
            this.work = work;
            this.terminal = terminal;
        }

        abstract Action action();

        @Override
        public void run() {
            if (!settings.stream().allMatch(DoctorCommand::isSetting)) {
                throw new Exit.Now(Exit.BAD_INPUT, "Give one file, and settings in the form --name.of.setting=value.");
            }
            try {
                terminal.line(work.run(action(), Path.of(file).toAbsolutePath(), settings));
            } catch (SetupException e) {
                throw new Exit.Now(Exit.FAILED, String.valueOf(e.getMessage()));
            }
        }
    }

    @CommandLine.Command(
            name = "backup",
            description =
                    "Write the whole database to a file, replacing any of that name, also while the service runs. Run it where the service runs, with the same settings.")
    static final class Backup extends OnFile {
        Backup(Work work, Terminal terminal) {
            super(work, terminal);
        }

        @Override
        Action action() {
            return Action.BACK_UP;
        }
    }

    @CommandLine.Command(
            name = "restore",
            description =
                    "Load a backup into the database that the settings name. Stop the service first. Unfinished batches are stopped, so that no job runs twice.")
    static final class Restore extends OnFile {
        @Option(names = "--replace", description = "Delete the batches that the database holds now.")
        boolean replace;

        Restore(Work work, Terminal terminal) {
            super(work, terminal);
        }

        @Override
        Action action() {
            return replace ? Action.REPLACE : Action.RESTORE;
        }
    }
}
