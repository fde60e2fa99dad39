package dev.saltbatch.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Value;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.support.CronExpression;

/** A schedule as a person gave it: which template to launch with what, and when. */
public record Schedule(
        String template, Map<String, ?> parameters, String cron, ZoneId zone, boolean enabled, Duration catchUp) {
    /** The fields of a schedule. */
    @Schema(requiredProperties = {"cron", "zone"})
    public record Body(
            @NotNull(message = "is missing. Give a template's name.")
            String template,

            Map<String, ?> parameters,
            @Nullable String cron,
            Value zone,
            @Nullable Boolean enabled,
            @Nullable Duration catchUp,
            @Nullable String description) {
        @Override
        public String toString() {
            return "a schedule";
        }
    }

    /** Throws {@link BadRequest}. */
    public static Schedule read(Map<String, ?> definition) {
        Body body = RequestReader.read(definition, Body.class);
        var schedule = new Schedule(
                body.template(),
                body.parameters(),
                requireNonNullElse(body.cron(), ""),
                CalendarDefinition.zoneOf(body.zone()),
                requireNonNullElse(body.enabled(), true),
                requireNonNullElse(body.catchUp(), Duration.ofMinutes(15)));
        try {
            if (schedule.after(Instant.EPOCH) == null) {
                throw new BadRequest("cron", "that day never comes.");
            }
        } catch (IllegalArgumentException e) {
            throw new BadRequest(
                    "cron",
                    BadRequest.show(schedule.cron)
                            + " cannot be read. Give minute, hour, day of the month, month and day of the week, such as \"30 2 * * mon-fri\".");
        }
        return schedule;
    }

    /** If both kinds of day are given, cron fires on either. Spring wants both, and counts a step of weekdays from Monday. */
    private List<CronExpression> expressions() {
        String[] parts = cron.split("\\s+", -1);
        if (parts.length != 5) {
            throw new IllegalArgumentException();
        }
        String weekday = parts[4].replace("*/", "0-6/");
        BinaryOperator<String> with =
                (ofMonth, ofWeek) -> String.join(" ", "0", parts[0], parts[1], ofMonth, parts[3], ofWeek);
        boolean either = parts[2].matches("[^*?].*") && parts[4].matches("[^*?].*");
        return (either
                        ? Stream.of(with.apply(parts[2], "*"), with.apply("*", weekday))
                        : Stream.of(with.apply(parts[2], weekday)))
                .map(CronExpression::parse)
                .toList();
    }

    /** Its first firing after that time. It is worked out on the wall clock, because Spring would leave out a time that summer time skips. */
    public @Nullable Instant after(Instant time) {
        List<CronExpression> expressions = expressions();
        UnaryOperator<LocalDateTime> next = local -> expressions.stream()
                .map(expression -> expression.next(local))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(LocalDateTime.MAX);
        return Stream.iterate(
                        next.apply(LocalDateTime.ofInstant(time, zone)),
                        local -> !local.equals(LocalDateTime.MAX),
                        next)
                .map(local -> CalendarDefinition.moment(local, zone))
                .filter(time::isBefore)
                .findFirst()
                .orElse(null);
    }

    /** What tells the firing at that time from its others: the day in its zone, with the time of day if a day can have several. */
    String dateOf(Instant time) {
        boolean onceADay = cron.matches("(?s)\\d+\\s+\\d+\\s.*");
        return DateTimeFormatter.ofPattern(onceADay ? "uuuu-MM-dd" : "uuuu-MM-dd HH:mm", Locale.ROOT)
                .format(time.atZone(zone));
    }

    public List<Instant> next(Instant time, int count) {
        var times = new ArrayList<Instant>();
        for (Instant at = enabled ? after(time) : null; at != null && times.size() < count; at = after(at)) {
            times.add(at);
        }
        return times;
    }

    @Override
    public String toString() {
        return "a schedule of " + template;
    }
}
