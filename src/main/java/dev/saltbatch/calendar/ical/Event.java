package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One {@code VEVENT}: a single event, a series, or a change to one of a series' occurrences.
 *
 * @param withdrawn whether its calendar is a message that cancels all that it holds
 */
record Event(Component lines, Zones zones, boolean withdrawn) {
    private static final Set<String> TIMING =
            Set.of("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXRULE", "EXDATE");

    private static final Comparator<Event> BY_AGE = Comparator.comparingLong(Event::sequence)
            .thenComparing(event -> event.lines().text("LAST-MODIFIED"))
            .thenComparing(event -> event.lines().text("DTSTAMP"));

    /** The one that counts among the revisions of one event. */
    static Event latest(List<Event> revisions) {
        Event latest = revisions.stream().max(BY_AGE).orElseThrow();
        List<String> timing = latest.timing();
        revisions.stream()
                .filter(other -> BY_AGE.compare(other, latest) == 0
                        && (other.isCancelled() != latest.isCancelled()
                                || !other.timing().equals(timing)))
                .findFirst()
                .ifPresent(other -> {
                    throw other.lines()
                            .bad(
                                    "this event has the UID of the one in line "
                                            + latest.lines().begin().number()
                                            + ", but other times, and neither is newer. Give each a UID of its own, or remove one.");
                });
        return latest;
    }

    private List<String> timing() {
        return TIMING.stream()
                .flatMap(lines::all)
                .map(line -> line.name() + line.rest().strip())
                .sorted()
                .toList();
    }

    long sequence() {
        return lines.all("SEQUENCE")
                .filter(line -> !line.value().isEmpty())
                .findFirst()
                .map(line -> {
                    if (!line.value().matches("[+-]?\\d{1,18}")) {
                        throw line.bad(BadRequest.show(line.value()) + " in SEQUENCE is no whole number.");
                    }
                    return Long.parseLong(line.value());
                })
                .orElse(0L);
    }

    String title() {
        return lines.text("SUMMARY");
    }

    boolean isCancelled() {
        return withdrawn || lines.all("STATUS").anyMatch(line -> line.text().matches("(?i)CANCELL?ED"));
    }

    /** Whether it names no time at all, as a note does. */
    boolean isUndated() {
        return TIMING.stream().noneMatch(lines.byName()::containsKey);
    }

    /** Names the occurrence that it replaces. */
    Optional<Line> recurrenceId() {
        return lines.one("RECURRENCE-ID");
    }

    /** Whether it changes all later occurrences too. */
    boolean reachesOn() {
        Line id = recurrenceId().orElseThrow();
        String range = id.parameter("RANGE").orElse("");
        if (!range.matches("(?i)|THISANDFUTURE")) {
            throw id.bad(
                    "the RANGE " + BadRequest.show(range) + " is not in the standard, which has only THISANDFUTURE.");
        }
        return !range.isEmpty();
    }

    /** A date beside an end with a time of day is in that end's zone. */
    Time start() {
        Line line = lines.required("DTSTART");
        Time start = zones.read(line, line.value());
        return lines.one("DTEND")
                .filter(end -> start.isDate())
                .map(end -> zones.read(end, end.value()))
                .filter(end -> !end.isDate())
                .map(end -> zones.read(line, line.value(), end))
                .orElse(start);
    }

    /** Thunderbird adds a {@code DURATION} of nothing to some events that have a {@code DTEND}. */
    Length length() {
        Time start = start();
        return lines.one("DTEND")
                .map(line -> Length.between(start, zones.read(line, line.value(), start), line))
                .or(() -> lines.one("DURATION").map(line -> Length.read(line, line.value())))
                .orElse(new Length(start.isDate() ? 1 : 0, Duration.ZERO));
    }

    List<Rule> rules() {
        lines.all("EXRULE").filter(line -> !line.value().isEmpty()).findFirst().ifPresent(line -> {
            throw line.bad("EXRULE has been withdrawn from the standard, and many programs ignore it. Use EXDATE.");
        });
        Time start = start();
        return lines.all("RRULE")
                .filter(line -> !line.value().isEmpty())
                .map(line -> new Rule(line, start))
                .toList();
    }
}
