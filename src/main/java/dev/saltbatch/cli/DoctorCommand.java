package dev.saltbatch.cli;

import dev.saltbatch.setup.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

/** Checks the set-up. It does not talk to the service. */
@picocli.CommandLine.Command(
        name = "doctor",
        description = "Check the database and each master, and say how to mend each fault. Run it where the service"
                + " runs, with the same settings. Exits 1 if there is a fault.")
public final class DoctorCommand implements Callable<Integer> {

    /** The checks, which live outside the command line. */
    public interface Examination {
        void run(List<String> settings, String target, BiConsumer<String, Finding> report);
    }

    @Option(
            names = "--tgt",
            paramLabel = "GLOB",
            description = "The minions to ping. Some settings of up to 20 are read. Default: all.")
    String target = "*";

    @CommandLine.Unmatched
    List<String> settings = new ArrayList<>();

    private final Examination examination;
    private final Terminal terminal;
    private final BooleanSupplier asJson;
    private String subject = "";
    private int faults;

    DoctorCommand(Examination examination, Terminal terminal, BooleanSupplier asJson) {
        this.examination = examination;
        this.terminal = terminal;
        this.asJson = asJson;
    }

    @Override
    public Integer call() {
        if (!settings.stream().allMatch(DoctorCommand::isSetting)) {
            throw new Exit.Now(Exit.BAD_INPUT, "doctor takes --tgt, and settings in the form --name.of.setting=value.");
        }
        examination.run(settings, target, this::print);
        if (!asJson.getAsBoolean()) {
            terminal.line("\n" + (faults == 0 ? "No faults." : faults == 1 ? "1 fault." : faults + " faults."));
        }
        return faults == 0 ? Exit.SUCCEEDED : Exit.FAILED;
    }

    static boolean isSetting(String word) {
        return word.matches("(?s)--[^=]+\\.[^=]+=.*");
    }

    private void print(String about, Finding finding) {
        String level = finding.level().name().toLowerCase(Locale.ROOT);
        faults += finding.level() == Finding.Level.FAULT ? 1 : 0;
        if (asJson.getAsBoolean()) {
            terminal.json(JsonMapper.shared()
                    .createObjectNode()
                    .put("subject", about)
                    .put("level", level)
                    .put("check", finding.check())
                    .put("text", finding.text()));
            return;
        }
        if (!about.equals(subject)) {
            terminal.line(about);
            subject = about;
        }
        terminal.line("  %-8s %-13s %s".formatted(level, finding.check(), finding.text()));
    }
}
