package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.setup.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A release's manual page is this command's output, so it says what {@code --help} says. */
@Command(name = "manual", hidden = true, description = "Print the manual page, in roff.")
final class ManualCommand extends Subcommand implements Runnable {
    @Override
    public void run() {
        CommandSpec saltbatch = Cli.withAllCommands().getCommandSpec();
        macro(".TH SALTBATCH 1 \"\" \"Saltbatch " + Version.NUMBER + "\"\n.nh\n.ad l");
        macro(".SH NAME\nsaltbatch \\- roll Salt jobs across a fleet through a sliding window");
        macro(".SH SYNOPSIS\n.B saltbatch\n[OPTIONS] COMMAND [ARGUMENTS]");
        macro(".SH DESCRIPTION");
        text(saltbatch.usageMessage().description());
        macro(".SH OPTIONS");
        arguments(saltbatch);

        macro(".SH COMMANDS");
        subcommands(saltbatch);

        macro(".SH EXIT STATUS");
        saltbatch.usageMessage().exitCodeList().forEach(this::item);
    }

    private void subcommands(CommandSpec parent) {
        parent.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .filter(command -> !command.usageMessage().hidden())
                .forEach(command -> {
                    macro(".SS " + command.qualifiedName());
                    text(command.usageMessage().description());
                    arguments(command);
                    subcommands(command);
                });
    }

    private void arguments(CommandSpec command) {
        for (ArgSpec argument : command.args()) {
            if (!argument.hidden() && !argument.inherited()) {
                String names = argument instanceof OptionSpec option ? String.join(", ", option.names()) + " " : "";
                item(names + (argument.arity().max() > 0 ? argument.paramLabel() : ""), argument.description());
            }
        }
    }

    private void item(String title, String... description) {
        macro(".TP");
        macro("\\fB" + escaped(title.strip()) + "\\fR");
        text(description);
    }

    private void text(String... lines) {
        macro("\\&" + escaped(String.join(" ", lines).replace("%n", " ").replace("%%", "%")));
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("…", "...");
    }

    private void macro(String line) {
        terminal().line(line);
    }
}
