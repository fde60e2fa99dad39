package dev.saltbatch.cli.common;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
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

    @Option(
            names = "--service",
            scope = ScopeType.INHERIT,
            paramLabel = "NAME",
            description = "The saved login to use, or the name to save one under. Default: SALTBATCH_SERVICE.")
    private @Nullable String service = System.getenv("SALTBATCH_SERVICE");

    private @Nullable Client client;

    public @Nullable String serviceName() {
        return service;
    }

    /** The certificates of {@code --ca-file}, in PEM. */
    public @Nullable String ca() {
        return caFile.isBlank() ? null : Trust.read(caFile);
    }

    /** A saved token goes only to the address that it was saved with, and the environment's only to the environment's. */
    private Login login() {
        if (service != null) {
            return SavedLogins.read().named(service).trusting(ca());
        }

        String given = System.getenv("SALTBATCH_URL");
        String url = given == null ? Login.USUAL_URL : Login.checkedUrl("SALTBATCH_URL", given);
        String token = System.getenv("SALTBATCH_TOKEN");
        Optional<Login> login = token != null
                ? Optional.of(new Login(null, url, null, token.strip(), null))
                : given != null
                        ? SavedLogins.read().at(url)
                        : SavedLogins.read().byDefault();
        return login.filter(found -> Login.isToken(found.token()))
                .orElseThrow(() -> Exit.badInput(
                        "Run saltbatch login. Or set SALTBATCH_TOKEN to your token, and SALTBATCH_URL unless it is "
                                + Login.USUAL_URL + "."))
                .trusting(ca());
    }

    Client client() {
        if (client == null) {
            client = new Client(login());
            output.open();
        }
        return client;
    }
}
