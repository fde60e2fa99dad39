package dev.saltbatch.cli;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.salt.format.TooMuch;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code saltbatch COMMAND}. */
@Command(
        name = "saltbatch",
        description =
                "Runs Salt jobs through a sliding window. With no command, it is the service; a command talks to the service"
                        + " at SALTBATCH_URL, with SALTBATCH_TOKEN.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:The batch succeeded; for a command that does not wait, it was accepted.",
            "1:The batch failed.",
            "2:The command, the request or the token was refused.",
            "3:All minions that ran succeeded, but some were down.",
            "4:The batch was cancelled.",
            "5:The service, or for a preview the master, did not answer.",
            "130:Detached with Ctrl-C. The batch goes on."
        })
public final class Cli {
    private static final String JID = "JID";

    enum Format {
        TEXT,
        JSON,
        CSV
    }

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = "--out",
            scope = ScopeType.INHERIT,
            paramLabel = "FORMAT",
            description = "text or json; for results, also csv.")
    Format format = Format.TEXT;

    @CommandLine.Spec
    @Nullable
    CommandSpec spec;

    private final Terminal terminal = new Terminal();
    private @Nullable Client client;

    private Cli() {}

    /** Whether the arguments are a command, and not the service's {@code --setting=value}. */
    public static boolean isCommand(String... args) {
        return args.length > 0 && (!args[0].matches("(?s)--[^=]*[.=].*|--debug") || args[0].startsWith("--out="));
    }

    public static int execute(DoctorCommand.Examination examination, BackupCommands.Work backups, String... args) {
        if (Stream.of(args).anyMatch(word -> word.indexOf('\uFFFD') >= 0)) {
            new Terminal()
                    .remark(
                            "An argument cannot be read in this locale, so nothing was sent. Give it in UTF-8, and set LC_ALL=C.UTF-8.");
            return Exit.BAD_INPUT;
        }
        var warmUp = new Thread(() -> JsonMapper.shared().readTree("{}")); // loads Jackson while picocli loads
        warmUp.setDaemon(true);
        warmUp.start();
        var cli = new Cli();
        return new CommandLine(cli)
                .addSubcommand(new DoctorCommand(examination, cli.terminal, () -> cli.format == Format.JSON))
                .addSubcommand(new BackupCommands.Backup(backups, cli.terminal))
                .addSubcommand(new BackupCommands.Restore(backups, cli.terminal))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    if (error instanceof TooMuch) {
                        cli.terminal.remark("An argument cannot be taken: " + error.getMessage());
                        return Exit.BAD_INPUT;
                    }
                    if (!(error instanceof Exit.Now exit)) {
                        throw error;
                    }
                    cli.terminal.remark(String.valueOf(exit.getMessage()));
                    return exit.code;
                })
                .execute(args);
    }

    private Client client() {
        if (client == null) {
            client = new Client();
        }
        return client;
    }

    private void print(JsonNode answer, Function<JsonNode, String> asText) {
        if (format == Format.JSON) {
            terminal.json(answer);
        } else {
            terminal.line(asText.apply(answer));
        }
    }

    private void steer(String path, @Nullable Object body) {
        print(client().send("POST", path, body), Reports::summary);
        if (client().onlyAccepted()) {
            terminal.remark(
                    "The command is stored, and not applied yet: it waits for a replica to run this batch's master.");
        }
    }

    private static String at(String jid) {
        return "/" + Client.encode(jid);
    }

    @Command(description = "Start a batch, and watch it.")
    int run(
            @Mixin RequestOptions request,
            @Mixin Submitter submitter,
            @Option(names = "--async", description = "Print the JID and return.") boolean async)
            throws InterruptedException {
        return started(request.send(body -> submitter.submit(client(), terminal, "", body)), async);
    }

    private int started(JsonNode batch, boolean async) throws InterruptedException {
        String jid = batch.path("jid").asString();
        if (async) {
            print(batch, accepted -> jid);
            return Exit.SUCCEEDED;
        }
        terminal.remark("Batch " + jid + " is stored.");
        return new Watcher(client(), terminal, jid, format == Format.JSON).watch();
    }

    @Command(description = "Ping only, and show what a batch would do.")
    void preview(@Mixin RequestOptions request) {
        print(request.send(body -> client().send("POST", "/preview?wait_timeout=300", body)), Reports::plan);
    }

    @Command(description = "List batches, newest first.")
    void list(
            @Option(names = "--state", defaultValue = "", paramLabel = "STATE") String state,
            @Option(names = "--fun", defaultValue = "", paramLabel = "FUNCTION") String fun,
            @Option(names = "--minion", defaultValue = "", paramLabel = "NAME") String minion,
            @Option(names = "--limit", defaultValue = "20", paramLabel = "COUNT") int limit) {
        JsonNode page = client().get("?limit=" + limit + "&state=" + Client.encode(state) + "&fun=" + Client.encode(fun)
                + "&minion=" + Client.encode(minion));
        print(
                page.path("items"),
                items -> items.isEmpty()
                        ? "No batches."
                        : items.valueStream().map(Reports::row).collect(Collectors.joining("\n")));
    }

    @Command(description = "Show a batch and its history, or one minion's return.")
    void show(
            @Parameters(paramLabel = JID) String jid,
            @Parameters(paramLabel = "MINION", arity = "0..1") @Nullable String minion) {
        if (minion != null) {
            print(client().get(at(jid) + "/minions" + at(minion)), Reports::result);
        } else {
            print(
                    client().get(at(jid)),
                    batch -> Reports.details(
                            batch, client().get(at(jid) + "/history").path("items")));
        }
    }

    @Command(description = "Follow a batch to its end.")
    int watch(@Parameters(paramLabel = JID) String jid) throws InterruptedException {
        return new Watcher(client(), terminal, client().get(at(jid)).path("jid").asString(), format == Format.JSON)
                .watch();
    }

    @Command(description = "Print every minion's result; as JSON, one object a line.")
    void results(@Parameters(paramLabel = JID) String jid) {
        if (format == Format.CSV) {
            client().eachLine(at(jid) + "/results", Map.of("Accept", "text/csv"), terminal::line);
        } else {
            client().eachLine(
                            at(jid) + "/results",
                            Map.of(),
                            line -> print(JsonMapper.shared().readTree(line), Reports::result));
        }
    }

    @Command(description = "Start no further minion until the batch is resumed.")
    void pause(@Parameters(paramLabel = JID) String jid) {
        steer(at(jid) + "/pause", null);
    }

    @Command(description = "Go on after a pause, or approve the next stage.")
    void resume(@Parameters(paramLabel = JID) String jid) {
        steer(at(jid) + "/resume", null);
    }

    @Command(description = "Change the window. A smaller one stops nothing that runs.")
    void resize(@Parameters(paramLabel = JID) String jid, @Parameters(paramLabel = "SIZE") String size) {
        steer(at(jid) + "/change", Map.of("batch", size));
    }

    @Command(description = "Start no further minion.")
    void cancel(
            @Parameters(paramLabel = JID) String jid,
            @Option(names = "--kill", description = "Stop the running jobs too.") boolean kill) {
        steer(at(jid) + "/cancel?kill=" + kill, null);
    }

    @Command(description = "Start a new batch for the minions that failed, were down or were skipped, and watch it.")
    int retry(
            @Parameters(paramLabel = JID) String jid,
            @Option(
                            names = "--states",
                            split = ",",
                            paramLabel = "STATE",
                            description = "These instead, such as timed_out.")
                    @Nullable
                    List<String> states,
            @Mixin Submitter submitter,
            @Option(names = "--async", description = "Print the JID and return.") boolean async)
            throws InterruptedException {
        return started(
                submitter.submit(
                        client(), terminal, at(jid) + "/retry", states == null ? Map.of() : Map.of("states", states)),
                async);
    }

    @Command(description = "Print completion for bash and zsh: source <(saltbatch completion)")
    void completion() {
        terminal.line(AutoComplete.bash("saltbatch", requireNonNull(spec).commandLine()));
    }
}
