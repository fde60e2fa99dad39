package dev.saltbatch.cli.setup;

import dev.saltbatch.backup.Backups;
import dev.saltbatch.cli.common.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "restore",
        description =
                "Load a backup into the database that the settings name. Stop the service first. Unfinished batches are stopped, so that no job runs twice.")
public final class RestoreCommand extends BackupCommand {
    @Option(names = "--replace", description = "Delete the batches that the database holds now.")
    boolean replace;

    @Option(
            names = "--key-file",
            paramLabel = "FILE",
            description = "The encryption key that the backup was made under, if it is not the one in use here.")
    List<Path> keyFiles = new ArrayList<>();

    @Override
    public void run() {
        run(
                replace ? Backups.Action.REPLACE : Backups.Action.RESTORE,
                keyFiles.stream().map(RestoreCommand::keyIn).toList());
    }

    private static String keyIn(Path file) {
        try {
            String key = Files.readString(file).replace("\uFEFF", "").strip();
            if (key.matches("[A-Za-z0-9+/]{43}=?")) {
                return key;
            }
        } catch (IOException e) {
            throw Exit.badInput("--key-file: " + file + " cannot be read as a text in UTF-8 ("
                    + e.getClass().getSimpleName() + ")." + ServiceUser.hintOn(e.toString()));
        }
        throw Exit.badInput("--key-file: " + file + " does not hold just a key, which is one line of 44 characters.");
    }
}
