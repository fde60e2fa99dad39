package dev.saltbatch.cli.batch;

import dev.saltbatch.cli.common.Exit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The Salt user of a batch from the gateway. The password is never a flag: others can read those. */
final class SaltUserOptions {
    private static final String PASSWORD = "SALTBATCH_SALT_PASSWORD";

    @Option(
            names = "--username",
            paramLabel = "NAME",
            description =
                    "For a batch from the gateway: its Salt user. The password is asked for, or is " + PASSWORD + ".")
    private @Nullable String username;

    @Option(
            names = {"-a", "--eauth"},
            paramLabel = "MODULE",
            description = "That user's eauth. Default: pam.")
    private @Nullable String eauth;

    boolean isGiven() {
        return username != null || eauth != null;
    }

    @Nullable
    Map<String, String> credentials() {
        return username == null
                ? null
                : Map.of(
                        "username",
                        username,
                        "password",
                        password(),
                        "eauth",
                        Objects.requireNonNullElse(eauth, "pam"));
    }

    @SuppressWarnings("SystemConsoleNull")
    private String password() {
        if (System.getenv(PASSWORD) != null) {
            return System.getenv(PASSWORD);
        }
        char[] typed = System.console() == null ? null : System.console().readPassword("Salt password: ");
        if (typed == null) {
            throw Exit.badInput("There is no terminal to ask for the password. Set " + PASSWORD + ".");
        }
        return new String(typed);
    }
}
