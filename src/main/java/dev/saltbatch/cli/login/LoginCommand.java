package dev.saltbatch.cli.login;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.cli.common.Client;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Login;
import dev.saltbatch.cli.common.SavedLogins;
import dev.saltbatch.cli.common.Subcommand;
import dev.saltbatch.cli.common.Terminal;
import dev.saltbatch.cli.common.TextFiles;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "login",
        description =
                "Keep a service's address, its CA and your token for later commands, and make it the default."
                        + " With single sign-on you confirm in a browser. Otherwise the token is asked for, or is read from standard input.")
public final class LoginCommand extends Subcommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "URL",
            description = "Default: the address of the saved login, or else " + Login.USUAL_URL + ".")
    private @Nullable String address;

    @Option(names = "--with-token", description = "Give a token, although the service has single sign-on.")
    boolean withToken;

    @Option(names = "--list", description = "Only list the saved logins. A star marks the default.")
    boolean list;

    @Option(names = "--use", paramLabel = "NAME", description = "Only make this saved login the default.")
    private @Nullable String use;

    @Override
    public Integer call() throws InterruptedException {
        if ((list ? 1 : 0) + (use != null ? 1 : 0) + (address != null || withToken ? 1 : 0) > 1) {
            throw Exit.badInput("Give --list or --use alone.");
        }
        if (list) {
            list(SavedLogins.read());
        } else if (use != null) {
            String name = use;
            tellDefault(SavedLogins.change(saved -> saved.makeDefault(name)).named(name));
        } else {
            logIn(destination(SavedLogins.read()));
        }
        return Exit.SUCCEEDED;
    }

    /** All of the login but its token. What is not given is as it was saved. */
    private Login destination(SavedLogins saved) {
        String name = options().serviceName();
        if (name != null && !name.matches("\\w[\\w.:/\\[\\]-]*")) {
            throw Exit.badInput("--service takes a name such as prod.");
        }

        Optional<Login> earlier = name == null ? saved.byDefault() : saved.find(name);
        String inEnvironment = name != null && earlier.isPresent() ? null : System.getenv("SALTBATCH_URL");
        String url = address != null
                ? Login.checkedUrl("\"" + address + "\"", address)
                : inEnvironment != null
                        ? Login.checkedUrl("SALTBATCH_URL", inEnvironment)
                        : earlier.map(Login::url).orElse(Login.USUAL_URL);

        Optional<Login> same = saved.at(url);
        return new Login(
                name != null ? name : same.map(Login::name).orElse(url.replaceFirst("^\\w+://", "")),
                url,
                Optional.ofNullable(options().ca())
                        .or(() -> same.map(Login::ca))
                        .orElse(null),
                "",
                null);
    }

    private void logIn(Login destination) throws InterruptedException {
        JsonNode offer =
                withToken ? null : new Client(destination).get("/login").path("device_flow");
        Login login = offer != null && offer.isObject()
                ? new DeviceFlow(destination, offer, terminal()).logIn()
                : new Login(destination.name(), destination.url(), destination.ca(), token(), null);

        new Client(new Login(login.name(), login.url(), login.ca(), login.token(), null)).get("/version");
        SavedLogins.change(saved -> {
            saved.put(login);
            saved.makeDefault(requireNonNull(login.name()));
        });
        output().tell("The login is saved in " + SavedLogins.FILE + ".");
        tellDefault(login);
    }

    private String token() {
        String token = terminal()
                .askForSecret("Token: ")
                .orElseGet(() -> TextFiles.read("-"))
                .strip();
        if (!Login.isToken(token)) {
            throw Exit.badInput("That is not a token, so nothing is saved. Give one token and nothing else.");
        }
        return token;
    }

    private void tellDefault(Login login) {
        output().tell("Commands now go to " + login.name() + ", at " + login.url() + ".");
        Stream.of("SALTBATCH_SERVICE", "SALTBATCH_URL", "SALTBATCH_TOKEN")
                .filter(variable -> System.getenv(variable) != null)
                .forEach(variable -> terminal().remark(variable + " is set, and goes before that until you unset it."));
    }

    private void list(SavedLogins saved) {
        var logins = JsonMapper.shared().createArrayNode();
        saved.all()
                .forEach(login -> logins.addObject()
                        .put("name", login.name())
                        .put("url", login.url())
                        .put("default", saved.byDefault().filter(login::equals).isPresent()));
        output().printList(
                        logins,
                        "No logins.",
                        login -> (login.path("default").asBoolean() ? "* " : "  ") + Terminal.cell(login.path("name"))
                                + "  " + login.path("url").asString());
    }
}
