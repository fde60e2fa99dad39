package dev.saltbatch.calendar;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Value;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;

/** Reads the {@code from} or the {@code to} of an opening. */
final class TimeOfDay {
    private static final DateTimeFormatter TWELVE_HOURS = DateTimeFormatter.ofPattern("h[:mm[:ss]]a", Locale.US);
    private static final DateTimeFormatter TWENTY_FOUR_HOURS = DateTimeFormatter.ofPattern("H:mm[:ss]", Locale.US);
    private static final Map<String, String> WORDS = Map.of("MIDNIGHT", "00:00", "NOON", "12:00:00");

    private TimeOfDay() {}

    static LocalTime start(Value from, Value to) {
        return of(from, hasHalfOfDay(plain(to)));
    }

    static LocalTime end(Value from, Value to) {
        return of(to, hasHalfOfDay(plain(from)) || plain(from).equals("NOON"));
    }

    private static LocalTime of(Value given, boolean besideTwelveHours) {
        if (!given.isGiven()) {
            throw given.bad("is missing. A whole day is from 00:00 to 24:00.");
        }
        if (given.json() instanceof Number) {
            throw given.bad("it is a number, as some readers of YAML make of 22:00. Send \"22:00\", with the quotes.");
        }
        String text = plain(given);
        if (text.matches("([1-9]|1[0-2]):\\d\\d") && besideTwelveHours) {
            throw given.bad(BadRequest.show(given.json())
                    + " could be before or after noon, since the other time is on the 12-hour clock. Add am or pm.");
        }
        try {
            if (text.matches("0?0(:.*)?[AP]M")) {
                throw new DateTimeParseException("The hours go from 1 to 12.", text, 0);
            }
            return LocalTime.parse(
                    WORDS.getOrDefault(text, text), hasHalfOfDay(text) ? TWELVE_HOURS : TWENTY_FOUR_HOURS);
        } catch (DateTimeParseException e) {
            throw given.bad(BadRequest.show(given.json()) + " is no time of day. Give one such as 22:00 or 10pm.");
        }
    }

    private static String plain(Value given) {
        return given.json() instanceof String
                ? requireNonNullElse(given.text(), "")
                        .toUpperCase(Locale.ROOT)
                        .replaceFirst("\\h*([AP])\\.?M\\.?$", "$1M")
                : "";
    }

    private static boolean hasHalfOfDay(String text) {
        return text.matches(".*[AP]M");
    }
}
