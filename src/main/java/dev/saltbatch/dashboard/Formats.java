package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.salt.format.Highstate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** How states, times and numbers are shown. Each state has a sign and a word as well as a colour. */
public record Formats(Instant now, ZoneId zone) {

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.ENGLISH);
    private static final DateTimeFormatter IN_WORDS =
            DateTimeFormatter.ofPattern("EEEE d MMMM uuuu 'at' HH:mm z", Locale.ENGLISH);
    public static final Instant LAST_SHOWN = Instant.parse("9999-01-01T00:00:00Z");

    private static final int GLIMPSE = 1500;

    /** The order of a progress bar. */
    static final List<MinionState> STATES = List.of(
            MinionState.SUCCEEDED,
            MinionState.FAILED,
            MinionState.TIMED_OUT,
            MinionState.DOWN,
            MinionState.SKIPPED,
            MinionState.RUNNING,
            MinionState.QUEUED,
            MinionState.PINGING);

    private static final List<Standing> STANDINGS = List.of(
            Standing.DONE,
            Standing.UNCHANGED,
            Standing.ROLLED_BACK,
            Standing.FAILED,
            Standing.ROLLBACK_FAILED,
            Standing.UNKNOWN,
            Standing.RUNNING,
            Standing.PENDING);

    /** A part of a progress bar, in percent. */
    public record Segment(Enum<?> state, int count, double from, double width) {}

    public String css(Enum<?> state) {
        return Text.word(state);
    }

    public String word(Enum<?> state) {
        return Text.word(state).replace('_', ' ');
    }

    public String sign(Enum<?> state) {
        return switch (Text.word(state)) {
            case "succeeded", "done", "available" -> "✓";
            case "unchanged" -> "=";
            case "rolling_back", "rolled_back" -> "↩";
            case "failed", "rollback_failed", "unhealthy" -> "✕";
            case "timed_out", "unknown" -> "◆";
            case "running", "at_work" -> "▶";
            case "down", "waiting_for_down" -> "▽";
            case "partial" -> "◐";
            case "paused" -> "‖";
            case "skipped", "cancelled", "stopping" -> "–";
            default -> "·";
        };
    }

    public String time(@Nullable Instant time) {
        return time == null ? "–" : time.isAfter(LAST_SHOWN) ? "never" : TIME.format(time.atZone(zone));
    }

    /** By the clock of that zone, and by the reader's if that differs. */
    public String inWords(Instant time, ZoneId own) {
        String there = IN_WORDS.format(time.atZone(own));
        return own.getRules().getOffset(time).equals(zone.getRules().getOffset(time))
                ? there
                : there + ", which for you is " + inWords(time, zone);
    }

    /** A reason or a line of a history, with the times that Saltbatch wrote into it in the reader's zone. */
    public @Nullable String text(@Nullable String text) {
        return text == null ? null : TimesInText.replace(Text.plain(text), this::time);
    }

    /** A minion's words. */
    public String plain(String text) {
        return Text.plain(text);
    }

    /** A browser drops a line break at the start of a text area, so it is given one to drop. */
    public String forTextArea(@Nullable String text) {
        return "\n" + requireNonNullElse(text, "");
    }

    public static String number(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String minions(int count) {
        return number(count) + (count == 1 ? " minion" : " minions");
    }

    /** Up to now, if there is no end yet. */
    public String between(@Nullable Instant from, @Nullable Instant to) {
        return from == null ? "–" : duration(Duration.between(from, requireNonNullElse(to, now)));
    }

    public static String duration(Duration time) {
        if (time.toSeconds() < 10) {
            return String.format(Locale.ROOT, "%.1f s", Math.max(0, time.toMillis()) / 1000.0);
        }
        if (time.toMinutes() < 2) {
            return time.toSeconds() + " s";
        }
        if (time.toDays() >= 2) {
            return time.toDays() + " d " + time.toHoursPart() + " h";
        }
        return time.toHours() < 2 ? time.toMinutes() + " min" : time.toHours() + " h " + time.toMinutesPart() + " min";
    }

    public String target(BatchView batch) {
        if (batch.tgtJson() == null) {
            return batch.tgtType().equals(Target.LIST)
                    ? "a long list of minions"
                    : "a long " + batch.tgtType() + " target";
        }
        JsonNode tgt = JsonMapper.shared().readTree(batch.tgtJson());
        if (!tgt.isArray()) {
            return Text.clip(tgt.asString(), 80);
        }
        String first = tgt.valueStream().limit(3).map(JsonNode::asString).collect(Collectors.joining(", "));
        return Text.clip(first, 80) + (tgt.size() > 3 ? " and " + number(tgt.size() - 3) + " more" : "");
    }

    public String title(BatchView batch) {
        return requireNonNullElse(
                batch.name(),
                (batch.kind() == BatchKind.ROLLBACK ? "rollback: " : "")
                        + Text.clip(ofSteps(batch, step -> requireNonNullElse(step.name(), step.fun())), 100));
    }

    public String title(RolloutView rollout) {
        List<String> phases =
                rollout.phased() == null ? List.of() : rollout.phased().names();
        return rollout.first().name() != null || phases.isEmpty()
                ? title(rollout.first())
                : Text.clip(String.join(", ", phases), 100);
    }

    /** Where a rollout runs. */
    public String target(RolloutView rollout) {
        if (rollout.phased() == null) {
            return target(rollout.first());
        }
        int phases = rollout.phased().names().size();
        return Text.clip(String.join(", ", rollout.masters()), 80)
                + (phases == 0
                        ? ": " + target(rollout.first())
                        : ", in " + phases + (phases == 1 ? " phase" : " phases"));
    }

    /** What a batch is to its rollout. */
    public String role(BatchView batch) {
        String where = (batch.phase() == null ? "" : batch.phase() + " on ") + batch.master();
        return batch.phaseNumber() == null
                ? StringUtils.capitalize(kind(batch))
                : batch.kind() == BatchKind.FIRST ? where : where + ", " + kind(batch);
    }

    /** Those of its steps. Its {@code fun} also has those of its checks, conditions, clean-up and rollback. */
    public String functions(BatchView batch) {
        return ofSteps(batch, StepTitle::fun);
    }

    private static String ofSteps(BatchView batch, Function<StepTitle, String> word) {
        return batch.steps().stream()
                .filter(step -> step.place().isWork())
                .map(word)
                .distinct()
                .collect(Collectors.joining(", "));
    }

    public String heading(StepTitle job) {
        return job.place().kind() == Place.Kind.JOB ? job.label() + ": " + job : job.label();
    }

    public String kind(BatchView batch) {
        return kind(batch.kind());
    }

    public String kind(BatchKind kind) {
        return kind == BatchKind.FIRST ? "first batch" : Text.word(kind).replace('_', '-');
    }

    public int total(RolloutView rollout) {
        return STANDINGS.stream().mapToInt(rollout::count).sum();
    }

    public int ended(Counts counts) {
        return counts.targeted() - counts.pinging() - counts.queued() - counts.running();
    }

    public List<Segment> segments(Counts counts) {
        return segments(STATES, counts::of);
    }

    private static <S extends Enum<S>> List<Segment> segments(List<S> states, ToIntFunction<S> counts) {
        int total = states.stream().mapToInt(counts).sum();
        var segments = new ArrayList<Segment>();
        int before = 0;
        for (S state : states) {
            int count = counts.applyAsInt(state);
            if (count > 0) {
                segments.add(new Segment(state, count, 100.0 * before / total, 100.0 * count / total));
            }
            before += count;
        }
        return segments;
    }

    public List<Segment> standings(RolloutView rollout) {
        return standings(rollout.counts());
    }

    public List<Segment> standings(Map<Standing, Integer> counts) {
        return segments(STANDINGS, standing -> counts.getOrDefault(standing, 0));
    }

    /** A progress bar in words, for a screen reader. */
    public String describe(List<Segment> segments) {
        return segments.isEmpty()
                ? "No minions"
                : segments.stream()
                        .map(part -> part.count() + " " + word(part.state()))
                        .collect(Collectors.joining(", "));
    }

    public @Nullable String timeLeft(BatchStatus status) {
        Instant end = status.checkpoint().expectedEnd();
        return end == null ? null : end.isBefore(now) ? "overdue" : duration(Duration.between(now, end));
    }

    /** Both ends of a long return, or of a state run its last line, which counts the states. */
    public String glimpse(String returnJson) {
        Object value = JsonMapper.shared().readValue(returnJson, Object.class);
        return Highstate.of(value)
                .map(Highstate::summary)
                .orElseGet(() -> Text.ends(Highstate.text(withEnds(value)), 4 * GLIMPSE));
    }

    /** Each text is cut by itself, so that a long stdout does not crowd out the end of stderr. */
    private static @Nullable Object withEnds(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            var cut = new LinkedHashMap<Object, @Nullable Object>();
            map.forEach((key, item) -> cut.put(key, withEnds(item)));
            return cut;
        }
        return value instanceof String text ? Text.ends(Text.plain(text), GLIMPSE) : value;
    }

    public boolean isStateRun(String returnJson) {
        return Highstate.of(JsonMapper.shared().readValue(returnJson, Object.class))
                .isPresent();
    }
}
