package dev.saltbatch.calendar.ical;

import dev.saltbatch.batch.time.Window;
import dev.saltbatch.request.BadRequest;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long an occurrence lasts. As the standard has it, days follow the wall clock, and hours are exact. */
record Length(long days, Duration time) {
    private static final Pattern TEXT = Pattern.compile(
            "\\+?P(?=.*\\d)(?:(\\d{1,5})W)?(?:(\\d{1,6})D)?(?:T(?:(\\d{1,7})H)?(?:(\\d{1,9})M)?(?:(\\d{1,9})S)?)?");

    static Length read(Line line, String typed) {
        Matcher parts = TEXT.matcher(typed.toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw line.bad(BadRequest.show(typed) + " in " + line.name()
                    + " is no length. One is written as PT2H30M or P1D, and is not negative.");
        }
        IntToLongFunction number = group -> parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
        return new Length(
                7 * number.applyAsLong(1) + number.applyAsLong(2),
                Duration.ofHours(number.applyAsLong(3))
                        .plusMinutes(number.applyAsLong(4))
                        .plusSeconds(number.applyAsLong(5)));
    }

    static Length between(Time start, Time end, Line line) {
        if (end.instant().isBefore(start.instant())) {
            throw line.bad(line.name() + " ends the event before its start.");
        }
        return start.isDate() && end.isDate()
                ? new Length(ChronoUnit.DAYS.between(start.local(), end.local()), Duration.ZERO)
                : new Length(0, Duration.between(start.instant(), end.instant()));
    }

    Window from(Time start) {
        return new Window(
                start.instant(),
                start.at(start.local().plusDays(days)).instant().plus(time));
    }
}
