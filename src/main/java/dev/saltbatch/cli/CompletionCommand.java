package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print completion for bash and zsh: source <(saltbatch completion)")
final class CompletionCommand extends Subcommand implements Runnable {
    @Override
    public void run() {
        terminal().line(AutoComplete.bash("saltbatch", Cli.withAllCommands()));
    }
}
