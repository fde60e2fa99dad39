package dev.saltbatch.cli.setup;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Unmatched;

/** A command that takes the service's settings, and does not talk to the service. */
public abstract class SettingsCommand extends Subcommand {
    @Unmatched
    List<String> settings = new ArrayList<>();

    /** {@code usage} says what else the command takes. */
    List<String> settings(String usage) {
        if (!settings.stream().allMatch(word -> word.matches("(?s)--[^=]+\\.[^=]+=.*"))) {
            throw Exit.badInput(usage + ", and settings in the form --name.of.setting=value.");
        }
        return settings;
    }
}
