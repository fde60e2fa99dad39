package dev.saltbatch.cli.common;

import picocli.CommandLine.ParentCommand;

/** A command. It implements {@code Runnable}, or {@code Callable} to give an exit code, and has a line in {@code Cli}. */
public abstract class Subcommand {
    @ParentCommand
    CommonOptions common = new CommonOptions();

    protected CommonOptions options() {
        return common;
    }

    protected Output output() {
        return common.output;
    }

    protected Terminal terminal() {
        return common.output.terminal;
    }

    protected Client client() {
        return common.client();
    }
}
