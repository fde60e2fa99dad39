package dev.saltbatch.dashboard.definition;

import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.Fields;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A calendar's next four weeks, from this Monday on, by its own clock. */
public record CalendarPicture(Stored calendar, List<Day> days) {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEE d MMM", Locale.ENGLISH);

    public record Day(String label, List<String> times, List<Bar> bars) {}

    /** In hours of the day. */
    public record Bar(double from, double hours) {}

    static ZonedDateTime startOf(Stored calendar, Instant now) {
        ZoneId zone = CalendarDefinition.zoneOf(new Fields(calendar.definition()).get("zone"));
        return LocalDate.ofInstant(now, zone).with(DayOfWeek.MONDAY).atStartOfDay(zone);
    }

    static CalendarPicture of(Stored calendar, ZonedDateTime monday, OpeningHours hours) {
        return new CalendarPicture(
                calendar,
                IntStream.range(0, 28)
                        .mapToObj(day -> dayOf(monday.plusDays(day), hours))
                        .toList());
    }

    private static Day dayOf(ZonedDateTime start, OpeningHours hours) {
        Instant end = start.plusDays(1).toInstant();
        ZoneId zone = start.getZone();
        List<Bar> bars = hours.from(start.toInstant())
                .takeWhile(window -> window.start().isBefore(end))
                .map(window -> {
                    double from = window.start().isAfter(start.toInstant()) ? hourOf(window.start(), zone) : 0;
                    double to = window.end().isBefore(end) ? hourOf(window.end(), zone) : 24;
                    return new Bar(from, to - from);
                })
                .toList();
        List<String> times = bars.stream()
                .map(bar -> clock(bar.from()) + "–" + clock(bar.from() + bar.hours()))
                .toList();
        return new Day(DAY.format(start), bars.isEmpty() ? List.of("closed") : times, bars);
    }

    private static double hourOf(Instant time, ZoneId zone) {
        return LocalTime.ofInstant(time, zone).toSecondOfDay() / 3600.0;
    }

    private static String clock(double hour) {
        return "%d:%02d".formatted(Math.round(hour * 60) / 60, Math.round(hour * 60) % 60);
    }
}
