package dev.saltbatch.setup;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a duration as people write it, in a request or a setting. */
public final class Durations {
    private static final String NUMBER = "(?:\\d{1,12}(?:\\.\\d{0,20})?|\\.\\d{1,20})";
    private static final Pattern PART = Pattern.compile("\\G *(" + NUMBER + ") *([A-Za-z]+)");
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,4}):([0-5]\\d)(?::([0-5]\\d))?");

    private record Unit(String names, long millis) {}

    private static final List<Unit> UNITS = List.of(
            new Unit("w|weeks?", 604_800_000),
            new Unit("d|days?", 86_400_000),
            new Unit("h|hrs?|hours?", 3_600_000),
            new Unit("m|mins?|minutes?", 60_000),
            new Unit("s|secs?|seconds?", 1000),
            new Unit("ms", 1));

    private Durations() {}

    /** The message of an {@link IllegalArgumentException} goes on from the value: "is not a duration. Give …". */
    public static Duration parse(String typed) {
        String text = typed.strip();
        if (text.matches("\\+?" + NUMBER)) {
            return Duration.ofMillis(Math.round(Double.parseDouble(text) * 1000));
        }
        Matcher clock = CLOCK.matcher(text);
        if (!clock.matches()) {
            return text.matches("[Pp].*") ? iso(text) : withUnits(text);
        }
        int first = Integer.parseInt(clock.group(1));
        int second = Integer.parseInt(clock.group(2));
        if (clock.group(3) == null) {
            throw new IllegalArgumentException("could be hours and minutes, or minutes and seconds. Give " + first + "h"
                    + second + "m or " + first + "m" + second + "s.");
        }
        return Duration.ofHours(first).plusMinutes(second).plusSeconds(Integer.parseInt(clock.group(3)));
    }

    private static Duration iso(String text) {
        try {
            if (text.length() <= 40 && !text.contains("-")) {
                return Duration.ofMillis(Duration.parse(text).toMillis());
            }
            throw notOne();
        } catch (DateTimeParseException | ArithmeticException e) {
            throw notOne();
        }
    }

    /** The units go from the largest down. */
    private static Duration withUnits(String text) {
        double millis = 0;
        int read = 0;
        List<Unit> left = UNITS;
        for (Matcher part = PART.matcher(text); part.find(); read = part.end()) {
            if (part.group(2).equals("M")) {
                throw new IllegalArgumentException("could be minutes or months. Give m for minutes, or d for days.");
            }
            String name = part.group(2).toLowerCase(Locale.ROOT);
            Unit unit = left.stream()
                    .filter(one -> name.matches(one.names()))
                    .findFirst()
                    .orElseThrow(Durations::notOne);
            left = left.subList(left.indexOf(unit) + 1, left.size());
            millis += Double.parseDouble(part.group(1)) * unit.millis();
        }
        if (read == 0 || read < text.length()) {
            throw notOne();
        }
        return Duration.ofMillis(Math.round(millis));
    }

    private static IllegalArgumentException notOne() {
        return new IllegalArgumentException(
                "is not a duration. Give seconds, such as 5 or 0.5, or each number with its unit, such as 30m, 1h30m or 2d.");
    }
}
