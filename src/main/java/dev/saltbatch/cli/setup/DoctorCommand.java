package dev.saltbatch.cli.setup;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.doctor.Doctor;
import dev.saltbatch.setup.Finding;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "doctor",
        description = "Check the database and each master, and say how to mend each fault. Run it where the service"
                + " runs, with the same settings. Exits 1 if there is a fault.")
public final class DoctorCommand extends SettingsCommand implements Callable<Integer> {
    @Option(
            names = "--tgt",
            paramLabel = "GLOB",
            description = "The minions to ping. Some settings of up to 20 are read. Default: all.")
    String target = "*";

    private String subject = "";
    private int faults;

    @Override
    public Integer call() {
        Doctor.examine(settings("doctor takes --tgt"), target, this::print);
        if (!output().isJson()) {
            terminal().line("\n" + (faults == 0 ? "No faults." : faults == 1 ? "1 fault." : faults + " faults."));
        }
        return faults == 0 ? Exit.SUCCEEDED : Exit.FAILED;
    }

    private void print(String about, Finding finding) {
        String level = finding.level().name().toLowerCase(Locale.ROOT);
        faults += finding.level() == Finding.Level.FAULT ? 1 : 0;
        if (output().isJson()) {
            var line =
                    JsonMapper.shared().createObjectNode().put("subject", about).put("level", level);
            terminal().json(line.put("check", finding.check()).put("text", finding.text()));
            return;
        }
        if (!about.equals(subject)) {
            terminal().line(about);
            subject = about;
        }
        terminal().line("  %-8s %-13s %s".formatted(level, finding.check(), finding.text()));
    }
}
