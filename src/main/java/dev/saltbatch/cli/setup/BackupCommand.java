package dev.saltbatch.cli.setup;

import dev.saltbatch.backup.Backups;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.setup.SetupException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description =
                "Write the whole database to a file, replacing any of that name, also while the service runs. Run it where the service runs, with the same settings.")
public class BackupCommand extends SettingsCommand implements Runnable {
    @Parameters(paramLabel = "FILE")
    String file = "";

    @Override
    public void run() {
        run(Backups.Action.BACK_UP, List.of());
    }

    void run(Backups.Action action, List<String> furtherKeys) {
        List<String> given = settings("Give one file");
        try {
            Backups.run(action, Path.of(file).toAbsolutePath(), furtherKeys, given)
                    .lines()
                    .forEach(terminal()::line);
        } catch (SetupException e) {
            throw new Exit.Now(Exit.FAILED, e.getMessage() + ServiceUser.hintOn(e.toString()));
        }
    }
}
