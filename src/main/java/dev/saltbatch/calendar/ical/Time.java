package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.function.Supplier;

/** A date, or a time on some zone's wall clock. */
record Time(LocalDateTime local, ZoneRules zone, Form form) {
    private static final DateTimeFormatter DATE_AND_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    enum Form {
        DATE,
        LOCAL,
        UTC
    }

    /** A date is a day in {@code dayZone}. {@code clockZone} is asked only for a local time. */
    static Time read(Line line, String typed, ZoneRules dayZone, Supplier<ZoneRules> clockZone) {
        String text = typed.toUpperCase(Locale.ROOT);
        try {
            if (text.matches("\\d{8}Z?")) {
                return new Time(
                        LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE).atStartOfDay(), dayZone, Form.DATE);
            }
            LocalDateTime local =
                    LocalDateTime.parse(text.matches("\\d{8}T\\d{6}Z?") ? text.substring(0, 15) : "", DATE_AND_TIME);
            return text.endsWith("Z")
                    ? new Time(local, ZoneOffset.UTC.getRules(), Form.UTC)
                    : new Time(local, clockZone.get(), Form.LOCAL);
        } catch (DateTimeParseException e) {
            throw line.bad(BadRequest.show(typed) + " in " + line.name()
                    + " is no date or time. They are written as 20270131 and 20270131T220000.");
        }
    }

    boolean isDate() {
        return form == Form.DATE;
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
