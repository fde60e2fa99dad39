package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.function.Function;

/** A date, or a time on some zone's wall clock. */
record Time(LocalDateTime local, ZoneRules zone, Form form) {
    private static final DateTimeFormatter DATE_AND_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    enum Form {
        DATE,
        LOCAL,
        UTC
    }

    /** {@code zone} is told whether it is a date, and is not asked for a time in UTC. */
    static Time read(Line line, String typed, Function<Boolean, ZoneRules> zone) {
        String text = typed.toUpperCase(Locale.ROOT);
        try {
            if (text.matches("\\d{8}Z?")) {
                return new Time(
                        LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE).atStartOfDay(),
                        zone.apply(true),
                        Form.DATE);
            }
            LocalDateTime local =
                    LocalDateTime.parse(text.matches("\\d{8}T\\d{6}Z?") ? text.substring(0, 15) : "", DATE_AND_TIME);
            return text.endsWith("Z")
                    ? new Time(local, ZoneOffset.UTC.getRules(), Form.UTC)
                    : new Time(local, zone.apply(false), Form.LOCAL);
        } catch (DateTimeParseException e) {
            throw line.bad(BadRequest.show(typed) + " in " + line.name()
                    + " is no date or time. They are written as 20270131 and 20270131T220000.");
        }
    }

    boolean isDate() {
        return form == Form.DATE;
    }

    boolean isAtMidnight() {
        return local.toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    /** A time that summer time skips or repeats has the offset from before the change, as the standard says. */
    Instant instant() {
        return local.toInstant(zone.getOffset(local));
    }

    Time at(LocalDateTime other) {
        return new Time(other, zone, form);
    }

    LocalDateTime localIn(ZoneRules other) {
        return other.equals(zone) ? local : LocalDateTime.ofInstant(instant(), other.getOffset(instant()));
    }
}
