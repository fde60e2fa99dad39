package dev.saltbatch.salt.setup;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.api.CallFailed;
import dev.saltbatch.salt.engine.Engine;
import dev.saltbatch.setup.Finding;
import dev.saltbatch.setup.Findings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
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
    private final Map<MinionId, Long> answersToPing;
    private final Findings report;
    private boolean sound = true;

    MinionCheckup(StreamTrial stream, List<BusEvent.Returned> pinged, Findings report) {
        this.stream = stream;
        this.answersToPing = pinged.stream().collect(groupingBy(BusEvent.Returned::minion, TreeMap::new, counting()));
        this.report = report;
    }

    void run(boolean throughEngine) {
        answersToPing.forEach((minion, times) -> {
            if (times > 1) {
                String text = " times. If machines or processes share its id, each runs every job.";
                report.warning(CHECK, minion + " answered the ping " + times + text);
            }
        });
        try {
            warn("multiprocessing", false, "Neither job_timeout nor a kill can stop a job there.");
            String stale = "A step that restarts the minion's process fails there, because the pid grain is stale.";
            warn("grains_cache", true, stale + " A reboot works.");
            warn("test", true, "A state run changes nothing there, and so fails if it has work to do.");
            warn(
                    where("process_count_max", value -> value instanceof Number most && most.intValue() > 0),
                    "process_count_max is set. A minion at that limit cannot answer probes, and is given up after lost_after.");
            if (sound) {
                report.ok(CHECK, "No setting weakens a promise on the " + answersToPing.size() + " that were asked.");
            }
            String forgetful = where("cache_jobs", value -> !Objects.equals(value, true));
            if (forgetful.isEmpty()) {
                report.ok("cache_jobs", "The minions keep their returns.");
            } else {
                String lost =
                        "A job or a return that meets an outage of the master is lost, and its minion ends timed_out.";
                report.warning("cache_jobs", lost + " Set cache_jobs: True on " + forgetful + ".");
            }
            String whole =
                    "Returns of up to " + (Engine.LARGEST_RETURN >> 20) + " MiB are stored whole with this heap.";
            var level = throughEngine || forgetful.isEmpty() ? Finding.Level.OK : Finding.Level.WARNING;
            report.accept(new Finding(level, "large returns", throughEngine ? whole : TRIMMING));
        } catch (CallFailed e) {
            report.warning(CHECK, "Their settings are untested. " + e.getMessage());
            report.warning("large returns", TRIMMING);
        }
    }

    private void warn(String setting, boolean harmful, String text) {
        String names = where(setting, value -> Objects.equals(value, harmful));
        warn(names, setting + (harmful ? ": True. " : ": False. ") + text);
    }

    private void warn(String names, String text) {
        if (!names.isEmpty()) {
            sound = false;
            report.warning(CHECK, "On " + names + ": " + text);
        }
    }

    private String where(String setting, Predicate<@Nullable Object> harmful) {
        List<BusEvent.Returned> answers =
                stream.ask(Call.of(Call.GET_CONFIG, setting), List.copyOf(answersToPing.keySet()));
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
