package dev.saltbatch.cli;

import dev.saltbatch.backup.Backups;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "restore",
        description =
                "Load a backup into the database that the settings name. Stop the service first. Unfinished batches are stopped, so that no job runs twice.")
final class RestoreCommand extends BackupCommand {
    @Option(names = "--replace", description = "Delete the batches that the database holds now.")
    boolean replace;

    @Override
    public void run() {
        run(replace ? Backups.Action.REPLACE : Backups.Action.RESTORE);
    }
}
