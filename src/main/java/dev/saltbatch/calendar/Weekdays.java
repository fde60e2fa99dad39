package dev.saltbatch.calendar;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Value;
import java.time.DayOfWeek;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the days of an opening: a list or a text, of days and of ranges such as {@code mon-fri}. */
final class Weekdays {
    private static final int LONGEST = 200;
    private static final Map<String, String> RANGES =
            Map.of("DAILY", "MON-SUN", "WEEKDAYS", "MON-FRI", "WEEKEND", "SAT-SUN", "WEEKENDS", "SAT-SUN");

    private Weekdays() {}

    static Set<DayOfWeek> of(Value given) {
        if (!given.isGiven()) {
            return EnumSet.allOf(DayOfWeek.class);
        }
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        for (Object item : given.list()) {
            if (!(item instanceof String text) || text.length() > LONGEST) {
                throw noDay(given, BadRequest.show(item));
            }
            String ranges = text.toUpperCase(Locale.ROOT).strip().replaceAll("\\h*(-|–|\\.\\.|\\hTO\\h)\\h*", "-");
            for (String word : ranges.split("[\\h,]+", 0)) {
                String[] ends = RANGES.getOrDefault(word, word).split("-", 2);
                DayOfWeek last = day(ends[ends.length - 1], given, text);
                Stream.iterate(day(ends[0], given, text), day -> day != last, day -> day.plus(1))
                        .forEach(days::add);
                days.add(last);
            }
        }
        if (days.isEmpty()) {
            throw given.bad("the list is empty. Leave it out for every day.");
        }
        return days;
    }

    private static DayOfWeek day(String word, Value given, String typed) {
        return Stream.of(DayOfWeek.values())
                .filter(day -> word.length() >= 2 && (day.name() + "S").startsWith(word))
                .findFirst()
                .orElseThrow(() -> noDay(given, BadRequest.show(typed)));
    }

    private static BadRequest noDay(Value given, String shown) {
        return given.bad(shown + " is no day. Give days such as [sat, sun], or a range such as mon-fri.");
    }
}
