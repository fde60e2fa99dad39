package dev.saltbatch.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schedule as a person gave it: which template to launch with what, and when. */
public record Schedule(
        String template, Map<String, ?> parameters, Cron cron, ZoneId zone, boolean enabled, Duration catchUp) {
    /** The fields of a schedule. */
    @Schema(requiredProperties = {"cron", "zone"})
    public record Body(
            @Schema(description = "The template to launch.") @NotNull(message = "is missing. Give a template's name.")
            String template,

            @Schema(description = "The values of its parameters.")
            Map<String, ?> parameters,

            @Schema(description = "As in a crontab, such as '30 2 * * mon-fri', '0 22 * * tue#2' or '@daily'.")
            @Nullable
            String cron,

            @Schema(description = "The zone of those times, such as Europe/Berlin.")
            Value zone,

            @Schema(description = "With false, it does not fire.") @Restricts @Nullable
            Boolean enabled,

            @Schema(description = "How late it may still fire. Unless given, 900.") @Restricts @Nullable
            Duration catchUp,

            @Nullable String description) {
        @Override
        public String toString() {
            return "a schedule";
        }
    }

    /** Throws {@link BadRequest}. */
    public static Schedule read(Map<String, ?> definition) {
        Body body = RequestReader.read(new Fields(definition), Body.class);
        var schedule = new Schedule(
                body.template(),
                body.parameters(),
                new Cron(requireNonNullElse(body.cron(), "")),
                CalendarDefinition.zoneOf(body.zone()),
                requireNonNullElse(body.enabled(), true),
                requireNonNullElse(body.catchUp(), Duration.ofMinutes(15)));
        if (schedule.after(Instant.EPOCH) == null) {
            throw new BadRequest("cron", "that day never comes.");
        }
        return schedule;
    }

    /** Its first firing after that time. It is worked out on the wall clock, so that a time that summer time skips is not left out. */
    public @Nullable Instant after(Instant time) {
        return Stream.iterate(
                        cron.after(LocalDateTime.ofInstant(time, zone)),
                        Optional::isPresent,
                        local -> local.flatMap(cron::after))
                .map(local -> CalendarDefinition.moment(local.orElseThrow(), zone))
                .filter(time::isBefore)
                .findFirst()
                .orElse(null);
    }

    /** What tells the firing at that time from its others: the day in its zone, with the time of day if a day can have several. */
    String dateOf(Instant time) {
        return DateTimeFormatter.ofPattern(cron.isOnceADay() ? "uuuu-MM-dd" : "uuuu-MM-dd HH:mm", Locale.ROOT)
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
