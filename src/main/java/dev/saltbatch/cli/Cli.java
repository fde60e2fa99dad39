package dev.saltbatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.salt.format.TooMuch;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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
    private static final String WHY = "Why, for the history.";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Mixin
    final Output output = new Output();

    @Option(
            names = "--ca-file",
            scope = ScopeType.INHERIT,
            paramLabel = "FILE",
            description = "Trust this CA for an https address. Default: SALTBATCH_CA_FILE.")
    String caFile = requireNonNullElse(System.getenv("SALTBATCH_CA_FILE"), "");

    @CommandLine.Spec
    @Nullable
    CommandSpec spec;

    private final Terminal terminal = output.terminal;
    private @Nullable Client client;

    Cli() {}

    /** Whether the arguments are a command, and not the service's {@code --setting=value}. */
    public static boolean isCommand(String... args) {
        return args.length > 0
                && (!args[0].matches("(?s)--[^=]*[.=].*|--debug")
                        || args[0].matches("(?s)--(out[\\w-]*|ca-file|state.(output|verbose))=.*"));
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
        var commands = new CommandLine(cli);
        var usual = commands.getParameterExceptionHandler();
        return commands.addSubcommand(
                        new DoctorCommand(examination, cli.terminal, () -> cli.output.format == Output.Format.JSON))
                .addSubcommand(new CalendarCommands(cli.output, cli::client))
                .addSubcommand(new DefinitionCommands.OfTemplates(cli.output, cli::client))
                .addSubcommand(new DefinitionCommands.OfSchedules(cli.output, cli::client))
                .addSubcommand(new FileCommands.Apply(cli.output, cli::client))
                .addSubcommand(new FileCommands.Export(cli.output, cli::client))
                .addSubcommand(new MasterCommands.Listing(cli.output, cli::client))
                .addSubcommand(new MasterCommands.Freeze(cli.output, cli::client))
                .addSubcommand(new MasterCommands.Unfreeze(cli.output, cli::client))
                .addSubcommand(new BackupCommands.Backup(backups, cli.terminal))
                .addSubcommand(new BackupCommands.Restore(backups, cli.terminal))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((error, words) -> {
                    Optional<String> refusal = error instanceof CommandLine.UnmatchedArgumentException unknown
                            ? SaltFlags.refusal(unknown.getUnmatched())
                            : Optional.empty();
                    refusal.ifPresent(cli.terminal::remark);
                    return refusal.isPresent() ? Exit.BAD_INPUT : usual.handleParseException(error, words);
                })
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
            client = new Client(caFile);
            output.open();
        }
        return client;
    }

    /** A body of those fields, each followed by its value, without the ones that have none. */
    static Map<String, Object> body(@Nullable Object... fields) {
        var body = new LinkedHashMap<String, Object>();
        for (int at = 0; at < fields.length; at += 2) {
            if (fields[at + 1] != null) {
                body.put(String.valueOf(fields[at]), fields[at + 1]);
            }
        }
        return body;
    }

    private void steer(String path, @Nullable Object body) {
        output.print(client().send("POST", path, body), Reports::summary);
        if (client().onlyAccepted()) {
            terminal.remark(
                    "The command is stored, and not applied yet: it waits for a replica to run this batch's master.");
        }
    }

    private static String at(String jid) {
        return "/" + Client.encode(jid);
    }

    @Command(description = "Start a batch, and print each return as it arrives.")
    int run(
            @Mixin RequestOptions request,
            @Mixin WatchOptions watching,
            @Mixin Submitter submitter,
            @Option(names = "--async", description = "Print the JID and return.") boolean async)
            throws InterruptedException {
        return started(request.send(body -> submitter.submit(client(), terminal, "/batches", body)), watching, async);
    }

    private int started(JsonNode batch, WatchOptions watching, boolean async) throws InterruptedException {
        String jid = batch.path("jid").asString();
        if (async) {
            output.print(batch, accepted -> jid);
            return Exit.SUCCEEDED;
        }
        terminal.remark("Batch " + jid + " is stored.");
        return new Watcher(client(), output, watching, batch).watch();
    }

    @Command(description = "Ping only, and show what a batch would do.")
    void preview(@Mixin RequestOptions request) {
        output.print(
                request.send(body -> {
                    CompletableFuture<Void> notice = Watcher.explainSlowPing(terminal);
                    try {
                        return client().send("POST", "/preview?wait_timeout=300", body);
                    } finally {
                        notice.cancel(false);
                    }
                }),
                Reports::plan);
    }

    @Command(description = "List batches, newest first.")
    void list(@Mixin ListOptions filters) {
        JsonNode page = client().get(filters.query());
        output.print(
                page.path("items"),
                items -> items.isEmpty()
                        ? "No batches."
                        : items.valueStream().map(Reports::row).collect(Collectors.joining("\n")));
        if (page.hasNonNull("next")) {
            terminal.remark("There are older batches. Raise --limit, or give --until.");
        }
    }

    @Command(description = "Show a batch with its request and its history, or one minion's return.")
    void show(
            @Parameters(paramLabel = JID) String jid,
            @Parameters(paramLabel = "MINION", arity = "0..1") @Nullable String minion) {
        JsonNode batch = client().get(at(jid));
        if (minion != null) {
            output.print(
                    client().get(at(jid) + "/minions" + at(minion)),
                    result -> batch.path("steps").size() > 1
                                    || result.path("attempts").size() > 1
                            ? Reports.attempts(result, output)
                            : output.result(result, batch.path("dry_run").asBoolean()));
        } else {
            output.print(batch, unused -> {
                JsonNode request = requestIfAllowed(jid);
                boolean toApprove = !request.isEmpty()
                        && batch.path("reason_code").asString("").equals("awaiting_approval");
                return Reports.details(
                                batch,
                                request,
                                client().get(at(jid) + "/history").path("items"))
                        + (toApprove ? "\n" + Reports.plan(client().get(at(jid) + "/preview")) : "");
            });
        }
    }

    private JsonNode requestIfAllowed(String jid) {
        try {
            return client().get(at(jid) + "/request");
        } catch (Exit.Now refused) {
            terminal.remark("The arguments are not shown. " + refused.getMessage());
            return JsonMapper.shared().createObjectNode();
        }
    }

    @Command(description = "Print a batch's request, with its secrets masked.")
    void request(@Parameters(paramLabel = JID) String jid) {
        output.print(client().get(at(jid) + "/request"), JsonNode::toPrettyString);
    }

    @Command(
            description =
                    "Print the results with equal ones folded together, and which states changed or failed where.")
    void summary(
            @Parameters(paramLabel = JID) String jid,
            @Option(
                            names = "--limit",
                            defaultValue = "100",
                            paramLabel = "COUNT",
                            description = "The most groups to print.")
                    int limit,
            @Option(
                            names = "--like",
                            paramLabel = "MINION",
                            description = "Only list all minions that ended as this one did.")
                    @Nullable
                    String like) {
        if (like == null) {
            output.print(
                    client().get(at(jid) + "/summary?limit=" + limit),
                    summary -> SummaryReport.text(client().get(at(jid)), summary, output));
            return;
        }
        var names = JsonMapper.shared().createArrayNode();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = client().get(
                            at(jid) + "/summary/minions?limit=1000&like=" + Client.encode(like) + "&cursor=" + cursor);
            page.path("items").forEach(names::add);
            cursor = page.hasNonNull("next") ? page.get("next").asString() : null;
        }
        output.print(names, all -> all.valueStream().map(Terminal::cell).collect(Collectors.joining("\n")));
    }

    @Command(description = "Follow a batch to its end.")
    int watch(@Parameters(paramLabel = JID) String jid, @Mixin WatchOptions watching) throws InterruptedException {
        return new Watcher(client(), output, watching, client().get(at(jid))).watch();
    }

    @Command(description = "Print every minion's result; as JSON, one object a line.")
    void results(@Parameters(paramLabel = JID) String jid) {
        if (output.format == Output.Format.CSV) {
            client().eachLine(at(jid) + "/results", Map.of("Accept", "text/csv"), terminal::line);
            return;
        }
        boolean dryRun = client().get(at(jid)).path("dry_run").asBoolean();
        client().eachLine(at(jid) + "/results", Map.of(), line -> {
            JsonNode minion = JsonMapper.shared().readTree(line);
            if (output.format == Output.Format.JSON) {
                terminal.json(minion);
            } else {
                output.printReturn(minion, dryRun);
            }
        });
    }

    @Command(description = "Start no further minion until the batch is resumed.")
    void pause(
            @Parameters(paramLabel = JID) String jid,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment) {
        steer(at(jid) + "/pause", body("comment", comment));
    }

    @Command(description = "Go on after a pause, or approve the next stage.")
    void resume(
            @Parameters(paramLabel = JID) String jid,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment,
            @Option(
                            names = "--pause-id",
                            paramLabel = "ID",
                            description = "Only if the batch is still at this pause, as show printed it.")
                    @Nullable
                    String pauseId,
            @Mixin SaltUserOptions user) {
        steer(at(jid) + "/resume", body("comment", comment, "pause_id", pauseId, "credentials", user.credentials()));
    }

    @Command(description = "Start a batch from a template, and watch it.")
    int launch(
            @Mixin LaunchOptions launch,
            @Mixin WatchOptions watching,
            @Mixin Submitter submitter,
            @Option(names = "--preview", description = "Only ping, and show what it would do.") boolean preview,
            @Option(names = "--async", description = "Print the JID and return.") boolean async)
            throws InterruptedException {
        if (preview) {
            output.print(
                    client().sendToRoot("POST", launch.path() + "/preview?wait_timeout=300", launch.body(client())),
                    Reports::plan);
            return Exit.SUCCEEDED;
        }
        return started(
                submitter.submit(client(), terminal, launch.path() + "/launch", launch.body(client())),
                watching,
                async);
    }

    @Command(description = "Approve a batch that another person has submitted. show prints what it would do.")
    void approve(
            @Parameters(paramLabel = JID) String jid,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment,
            @Option(
                            names = "--pause-id",
                            paramLabel = "ID",
                            description = "Only if the batch is still as show printed it.")
                    @Nullable
                    String pauseId) {
        steer(at(jid) + "/approve", body("comment", comment, "pause_id", pauseId));
    }

    @Command(description = "Cancel a batch in place of approving it.")
    void refuse(
            @Parameters(paramLabel = JID) String jid,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment) {
        steer(at(jid) + "/refuse", body("comment", comment));
    }

    @Command(description = "Change the sliding window. A smaller one stops nothing that runs.")
    void resize(
            @Parameters(paramLabel = JID) String jid,
            @Parameters(paramLabel = "SIZE") String size,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment) {
        steer(at(jid) + "/change", body("batch", size, "comment", comment));
    }

    @Command(description = "Change batch, batch_delay, batch_wait, max_failures or not_after of a live batch.")
    void change(
            @Parameters(paramLabel = JID) String jid,
            @Option(names = "--set", required = true, paramLabel = "FIELD=VALUE") Map<String, String> fields) {
        steer(at(jid) + "/change", fields);
    }

    @Command(description = "Start no further minion.")
    void cancel(
            @Parameters(paramLabel = JID) String jid,
            @Option(names = "--kill", description = "Stop the running jobs too.") boolean kill,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment) {
        steer(at(jid) + "/cancel?kill=" + kill, body("comment", comment));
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
            @Option(
                            names = "--set",
                            paramLabel = "FIELD=VALUE",
                            description = "not_before, not_after or calendar, for the new batch.")
                    @Nullable
                    Map<String, String> times,
            @Option(
                            names = "--from-step",
                            paramLabel = "STEP",
                            description =
                                    "Begin at the step of this name or number; with failed, each minion at its own failed step.")
                    @Nullable
                    String fromStep,
            @Option(
                            names = "--like",
                            paramLabel = "MINION",
                            description = "Only the minions that ended as this one did: its group in the summary.")
                    @Nullable
                    String like,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment,
            @Mixin SaltUserOptions user,
            @Mixin WatchOptions watching,
            @Mixin Submitter submitter,
            @Option(names = "--async", description = "Print the JID and return.") boolean async)
            throws InterruptedException {
        Map<String, Object> body = body(
                "states",
                states,
                "like",
                like,
                "from_step",
                fromStep,
                "comment",
                comment,
                "credentials",
                user.credentials());
        body.putAll(requireNonNullElse(times, Map.of()));
        return started(submitter.submit(client(), terminal, "/batches" + at(jid) + "/retry", body), watching, async);
    }

    @Command(description = "Run a batch's rollback steps on the minions that began, last first, and watch that.")
    int rollback(
            @Parameters(paramLabel = JID) String jid,
            @Option(
                            names = "--states",
                            split = ",",
                            paramLabel = "STATE",
                            description = "Default: succeeded,failed. Timed-out minions go only when named.")
                    @Nullable
                    List<String> states,
            @Option(names = "--comment", paramLabel = "TEXT", description = WHY) @Nullable String comment,
            @Mixin SaltUserOptions user,
            @Mixin WatchOptions watching,
            @Option(names = "--async", description = "Print the JID and return.") boolean async)
            throws InterruptedException {
        return started(
                client().send(
                                "POST",
                                at(jid) + "/rollback",
                                body("states", states, "comment", comment, "credentials", user.credentials())),
                watching,
                async);
    }

    @Command(description = "Print the engine, to be saved as saltbatch.py in a folder of the master's engines_dirs.")
    void engine() throws IOException {
        output.open();
        try (InputStream source = requireNonNull(Cli.class.getResourceAsStream("/engine/saltbatch.py"))) {
            terminal.line(new String(source.readAllBytes(), UTF_8).stripTrailing());
        }
    }

    @Command(description = "Print completion for bash and zsh: source <(saltbatch completion)")
    void completion() {
        terminal.line(AutoComplete.bash("saltbatch", requireNonNull(spec).commandLine()));
    }
}
