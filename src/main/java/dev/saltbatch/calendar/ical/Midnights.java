package dev.saltbatch.calendar.ical;

import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The exclusions and changes that name a midnight in a series with times of day. If nothing begins then, but something does on
 * that day, some programs take it for that occurrence and others for none.
 */
final class Midnights {
    private final Map<Time, Line> named = new HashMap<>();
    private final Set<Instant> unmet = new HashSet<>();
    private final Map<LocalDate, Boolean> hasOccurrence = new HashMap<>();

    void name(Time time, Line line) {
        if (!time.isDate() && time.isAtMidnight()) {
            named.put(time, line);
            unmet.add(time.instant());
            hasOccurrence.put(time.local().toLocalDate(), false);
        }
    }

    void meet(Instant start, LocalDate day) {
        unmet.remove(start);
        hasOccurrence.replace(day, true);
    }

    /** Those outside the span do no harm. */
    void requireClear(Instant from, Instant to) {
        named.forEach((time, line) -> {
            Instant at = time.instant();
            if (unmet.contains(at)
                    && hasOccurrence.getOrDefault(time.local().toLocalDate(), false)
                    && at.isAfter(from)
                    && !at.isAfter(to)) {
                throw line.bad(
                        line.name() + " names the midnight of " + time.local().toLocalDate()
                                + ", and that day's occurrence begins at another time. Give its start, or only the date.");
            }
        });
    }
}
