package dev.saltbatch.cli.common;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The flags that every command takes, before its name or after it. */
public class CommonOptions {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Mixin
    public final Output output = new Output();

    @Option(
            names = "--ca-file",
            scope = ScopeType.INHERIT,
            paramLabel = "FILE",
            description = "Trust this CA for an https address. Default: SALTBATCH_CA_FILE.")
    String caFile = requireNonNullElse(System.getenv("SALTBATCH_CA_FILE"), "");

    private @Nullable Client client;

    Client client() {
        if (client == null) {
            client = new Client(caFile);
            output.open();
        }
        return client;
    }
}
