package dev.saltbatch.cli;

import dev.saltbatch.cli.batch.*;
import dev.saltbatch.cli.batch.ApproveCommand;
import dev.saltbatch.cli.batch.CancelCommand;
import dev.saltbatch.cli.batch.ChangeCommand;
import dev.saltbatch.cli.batch.LaunchCommand;
import dev.saltbatch.cli.batch.ListCommand;
import dev.saltbatch.cli.batch.PauseCommand;
import dev.saltbatch.cli.batch.PreviewCommand;
import dev.saltbatch.cli.batch.RefuseCommand;
import dev.saltbatch.cli.batch.ReportCommand;
import dev.saltbatch.cli.batch.RequestCommand;
import dev.saltbatch.cli.batch.ResizeCommand;
import dev.saltbatch.cli.batch.ResultsCommand;
import dev.saltbatch.cli.batch.ResumeCommand;
import dev.saltbatch.cli.batch.RetryCommand;
import dev.saltbatch.cli.batch.RollbackCommand;
import dev.saltbatch.cli.batch.RunCommand;
import dev.saltbatch.cli.batch.ShowCommand;
import dev.saltbatch.cli.batch.SummaryCommand;
import dev.saltbatch.cli.batch.WatchCommand;
import dev.saltbatch.cli.common.CommonOptions;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Terminal;
import dev.saltbatch.cli.login.LoginCommand;
import dev.saltbatch.cli.login.LogoutCommand;
import dev.saltbatch.cli.setup.BackupCommand;
import dev.saltbatch.cli.setup.DoctorCommand;
import dev.saltbatch.cli.setup.EngineCommand;
import dev.saltbatch.cli.setup.InitCommand;
import dev.saltbatch.cli.setup.RestoreCommand;
import dev.saltbatch.cli.setup.ServiceUser;
import dev.saltbatch.cli.setup.SettingsCommand;
import dev.saltbatch.salt.format.TooMuch;
import dev.saltbatch.setup.Version;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

/** {@code saltbatch COMMAND}. */
@Command(
        name = "saltbatch",
        description =
                "Runs Salt jobs through a sliding window. With no command, it is the service; a command talks to the service"
                        + " of your saved login, or to SALTBATCH_URL with SALTBATCH_TOKEN.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:The rollout succeeded; for a command that does not wait, it was accepted.",
            "1:The rollout failed, or was rolled back.",
            "2:The command, the request or the token was refused.",
            "3:All minions that ran succeeded, but some were down.",
            "4:The rollout was cancelled.",
            "5:The service, or for a preview the master, did not answer.",
            "6:The rollout failed, and so did its rollback.",
            "130:Detached with Ctrl-C. The rollout goes on."
        })
public final class Cli extends CommonOptions {
    /** In the order of --help. */
    private static final List<Class<?>> COMMANDS = List.of(
            ApproveCommand.class,
            CancelCommand.class,
            ChangeCommand.class,
            CompletionCommand.class,
            EngineCommand.class,
            LaunchCommand.class,
            ListCommand.class,
            PauseCommand.class,
            PreviewCommand.class,
            RefuseCommand.class,
            ReportCommand.class,
            RequestCommand.class,
            ResizeCommand.class,
            ResultsCommand.class,
            ResumeCommand.class,
            RetryCommand.class,
            RollbackCommand.class,
            RunCommand.class,
            ShowCommand.class,
            SummaryCommand.class,
            WatchCommand.class,
            InitCommand.class,
            LoginCommand.class,
            LogoutCommand.class,
            DoctorCommand.class,
            CalendarCommand.class,
            TemplateCommand.class,
            ScheduleCommand.class,
            PoolCommand.class,
            ApplyCommand.class,
            ExportCommand.class,
            SchemaCommand.class,
            MinionsCommand.class,
            MinionCommand.class,
            MastersCommand.class,
            FreezeCommand.class,
            UnfreezeCommand.class,
            FreezesCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            ManualCommand.class);

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Cli() {}

    static CommandLine withAllCommands() {
        return new Cli().parser("");
    }

    /** If the word names a command, the parser gets only that: reading them all takes a quarter of a start. */
    private CommandLine parser(String word) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(word))
                .toList();
        var parser = new CommandLine(this);
        (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
        return parser;
    }

    /** Whether the arguments are a command, and not the service's {@code --setting=value}. */
    public static boolean isCommand(String... args) {
        return args.length > 0
                && (!args[0].matches("(?s)--[^=]*[.=].*|--debug")
                        || args[0].matches("(?s)--(out[\\w-]*|ca-file|service|state.(output|verbose))=.*"));
    }

    public static int execute(String... args) {
        var cli = new Cli();
        Terminal terminal = cli.output.terminal;
        if (Stream.of(args).anyMatch(word -> word.indexOf('\uFFFD') >= 0)) {
            terminal.remark(
                    "An argument cannot be read in this locale, so nothing was sent. Give it in UTF-8, and set LC_ALL=C.UTF-8.");
            return Exit.BAD_INPUT;
        }
        var warmUp = new Thread(() -> JsonMapper.shared().readTree("{}")); // loads Jackson while picocli loads
        warmUp.setDaemon(true);
        warmUp.start();

        CommandLine commands = cli.parser(args.length == 0 ? "" : args[0]);
        commands.getCommandSpec().version("Saltbatch " + Version.NUMBER);
        var usual = commands.getParameterExceptionHandler();
        return commands.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionStrategy(parsed -> {
                    refuseEmptySwitches(parsed);
                    return needsServiceUser(parsed)
                            ? runAsServiceUser(commands, args)
                            : new CommandLine.RunLast().execute(parsed);
                })
                .setParameterExceptionHandler((error, words) -> {
                    Optional<String> refusal = error instanceof CommandLine.UnmatchedArgumentException unknown
                            ? SaltFlags.refusal(unknown.getUnmatched())
                            : Optional.empty();
                    refusal.ifPresent(terminal::remark);
                    return refusal.isPresent() ? Exit.BAD_INPUT : usual.handleParseException(error, words);
                })
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    if (error instanceof TooMuch) {
                        terminal.remark("An argument cannot be taken: " + error.getMessage());
                        return Exit.BAD_INPUT;
                    }
                    if (!(error instanceof Exit.Now exit)) {
                        throw error;
                    }
                    terminal.remark(String.valueOf(exit.getMessage()));
                    return exit.code;
                })
                .execute(args);
    }

    private static boolean needsServiceUser(CommandLine.ParseResult parsed) {
        CommandLine.ParseResult command = parsed.subcommand();
        return command != null
                && command.commandSpec().userObject() instanceof SettingsCommand
                && !command.isUsageHelpRequested()
                && ServiceUser.isSomebodyElse();
    }

    private static int runAsServiceUser(CommandLine commands, String... args) {
        try {
            return ServiceUser.run(List.of(args));
        } catch (Exit.Now refusal) {
            throw new CommandLine.ExecutionException(commands, "", refusal);
        }
    }

    /** picocli reads {@code --dry-run=$UNSET} as false. */
    private static void refuseEmptySwitches(CommandLine.ParseResult parsed) {
        for (var option : parsed.matchedOptions()) {
            if (option.typeInfo().isBoolean()
                    && Stream.of(option.names())
                            .anyMatch(name -> parsed.originalArgs().contains(name + "="))) {
                throw new CommandLine.ParameterException(
                        parsed.commandSpec().commandLine(),
                        option.longestName() + " is given an empty value. Give true or false, or leave out the =.");
            }
        }
        parsed.subcommands().forEach(Cli::refuseEmptySwitches);
    }
}
