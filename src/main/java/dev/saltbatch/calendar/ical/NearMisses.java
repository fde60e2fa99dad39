package dev.saltbatch.calendar.ical;

import java.time.Instant;
import java.time.LocalDate;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds an exclusion or a change that has the day of an occurrence and another time. Some programs take it for that occurrence,
 * and others for none.
 */
final class NearMisses {
    private record Naming(Instant start, LocalDate day, Line line) {}

    private final ZoneRules zone;
    private final List<Naming> namings = new ArrayList<>();
    private final Set<Instant> unmet = new HashSet<>();
    private final Map<LocalDate, Boolean> hasOccurrence = new HashMap<>();

    /** The zone is the series' own. */
    NearMisses(ZoneRules zone) {
        this.zone = zone;
    }

    /** A midnight stands for its own date, in whatever zone. */
    void name(Time time, Line line) {
        LocalDate day = (time.isAtMidnight() ? time.local() : time.localIn(zone)).toLocalDate();
        namings.add(new Naming(time.instant(), day, line));
        unmet.add(time.instant());
        hasOccurrence.put(day, false);
    }

    void meet(Time occurrence) {
        unmet.remove(occurrence.instant());
        hasOccurrence.replace(occurrence.localIn(zone).toLocalDate(), true);
    }

    /** One outside those times does no harm. */
    void refuseBetween(Instant from, Instant to) {
        for (Naming one : namings) {
            if (unmet.contains(one.start())
                    && hasOccurrence.getOrDefault(one.day(), false)
                    && one.start().isAfter(from)
                    && !one.start().isAfter(to)) {
                throw one.line()
                        .bad(
                                one.line().name() + " names " + one.day()
                                        + ", but not the time at which that day's occurrence begins. Give that time, or only the date.");
            }
        }
    }
}
