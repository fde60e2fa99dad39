package dev.saltbatch.salt.api;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.setup.Finding;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** For {@code saltbatch doctor}: asks a few minions for the settings that weaken a promise. */
final class MinionCheckup {
    private static final String CHECK = "minions";
    private static final String TRIMMING =
            "A return over the master's max_event_size (1 MiB) is trimmed. When returns come while the service is away, and"
                    + " those of one job together pass that size, texts of about 100 KB or more are trimmed too, unless the minion has cache_jobs: True.";

    private final StreamTrial stream;
    private final List<MinionId> minions;
    private final Consumer<Finding> report;
    private boolean sound = true;

    MinionCheckup(StreamTrial stream, List<MinionId> minions, Consumer<Finding> report) {
        this.stream = stream;
        this.minions = minions;
        this.report = report;
    }

    void run(boolean throughEngine) {
        try {
            warn(
                    "multiprocessing",
                    false,
                    "multiprocessing: False. Neither job_timeout nor a kill can stop a job there.");
            warn(
                    "grains_cache",
                    true,
                    "grains_cache: True. A step that restarts the minion's process fails there, because the pid grain is stale. A reboot works.");
            warn("test", true, "test: True. A state run changes nothing there, and so fails if it has work to do.");
            warn(
                    where("process_count_max", value -> value instanceof Number most && most.intValue() > 0),
                    "process_count_max is set. A minion at that limit cannot answer probes, and is given up after lost_after.");
            if (sound) {
                report.accept(Finding.ok(
                        CHECK, "No setting weakens a promise on the " + minions.size() + " that were asked."));
            }
            String forgetful = where("cache_jobs", value -> !Objects.equals(value, true));
            report.accept(
                    forgetful.isEmpty()
                            ? Finding.ok("cache_jobs", "The minions keep their returns.")
                            : Finding.warning(
                                    "cache_jobs",
                                    "A return that meets an outage of the master is lost, and its minion ends timed_out. Set cache_jobs: True on "
                                            + forgetful + "."));
            report.accept(
                    throughEngine
                            ? Finding.ok(
                                    "large returns",
                                    "Returns of up to " + (Engine.LARGEST_RETURN >> 20)
                                            + " MiB are stored whole with this heap.")
                            : new Finding(
                                    forgetful.isEmpty() ? Finding.Level.OK : Finding.Level.WARNING,
                                    "large returns",
                                    TRIMMING));
        } catch (CallFailed e) {
            report.accept(Finding.warning(CHECK, "Their settings are untested. " + e.getMessage()));
            report.accept(Finding.warning("large returns", TRIMMING));
        }
    }

    private void warn(String setting, boolean harmful, String text) {
        warn(where(setting, value -> Objects.equals(value, harmful)), text);
    }

    private void warn(String names, String text) {
        if (!names.isEmpty()) {
            sound = false;
            report.accept(Finding.warning(CHECK, "On " + names + ": " + text));
        }
    }

    private String where(String setting, Predicate<@Nullable Object> harmful) {
        List<BusEvent.Returned> answers = stream.ask(Call.of(Call.GET_CONFIG, setting), minions);
        if (setting.equals("multiprocessing")) {
            warn(
                    namesOf(answers, answer -> answer.retcode() != 0),
                    "questions are answered with an error, as in minion_blackout. A job there is given up after lost_after.");
        }
        return namesOf(answers, answer -> answer.retcode() == 0 && harmful.test(answer.value()));
    }

    private static String namesOf(List<BusEvent.Returned> answers, Predicate<JobReturn> wanted) {
        return answers.stream()
                .filter(answer -> wanted.test(answer.value()))
                .map(BusEvent.Returned::minion)
                .distinct()
                .sorted()
                .map(MinionId::value)
                .collect(Collectors.joining(", "));
    }
}
