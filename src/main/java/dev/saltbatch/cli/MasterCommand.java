package dev.saltbatch.cli;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Subcommand;
import picocli.CommandLine.Option;

/** A command about one master. */
abstract class MasterCommand extends Subcommand implements Runnable {
    @Option(names = "--master", paramLabel = "NAME", description = "Default: default.")
    String master = "default";

    String path(String rest) {
        return "/masters/" + Client.encode(master) + "/" + rest;
    }
}
