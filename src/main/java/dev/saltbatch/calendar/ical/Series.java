package dev.saltbatch.calendar.ical;

import dev.saltbatch.batch.time.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An event with its repetitions, and the events of the same {@code UID} that move or cancel some of them. */
final class Series {
    /** What becomes of the occurrences from one on. */
    private record Course(Time from, Time to, Length length) {}

    private final Event main;
    private final Time first;
    private final Predicate<Event> counts;
    private final Allowance allowance;

    /** By the start that the occurrence would have had, as are the next three. */
    private final NavigableMap<Instant, Event> changes = new TreeMap<>();

    private final NavigableMap<Instant, Event> lastingChanges = new TreeMap<>();
    private final Map<Instant, Course> courses = new TreeMap<>();
    private final Set<Instant> leftOut = new HashSet<>();
    private final Set<LocalDate> daysLeftOut = new HashSet<>();
    private final NearMisses nearMisses;

    private Series(Event main, List<Event> changing, Predicate<Event> counts, Allowance allowance) {
        this.main = main;
        this.first = main.start();
        this.nearMisses = new NearMisses(first.zone());
        this.counts = counts;
        this.allowance = allowance;
        changing.stream()
                .collect(Collectors.groupingBy(change -> replacedBy(change).instant()))
                .forEach((start, revisions) -> changes.put(start, Event.latest(revisions)));
        changes.forEach((start, change) -> {
            if (change.sequence() >= main.sequence()) {
                nearMisses.name(replacedBy(change), change.recurrenceId().orElseThrow());
            }
            if (change.reachesOn()) {
                lastingChanges.put(start, change);
                if (counts.test(change)) {
                    courses.put(start, new Course(replacedBy(change), change.start(), change.length()));
                }
            }
        });
        main.lines()
                .all("EXDATE")
                .forEach(line -> line.values().forEach(text -> {
                    Time given = main.zones().read(line, text, first);
                    leftOut.add(asStart(given, line).instant());
                    if (given.isDate()) {
                        daysLeftOut.add(given.local().toLocalDate());
                    } else {
                        nearMisses.name(asStart(given, line), line);
                    }
                }));
    }

    /**
     * Gives the windows of the events of one {@code UID}, at least up to {@code end}.
     *
     * @param chosen tests a title. A change without one has that of its series.
     * @param exactFrom from when on {@link NearMisses} are refused
     */
    static void follow(
            List<Event> events,
            Predicate<String> chosen,
            Instant exactFrom,
            Instant end,
            Allowance allowance,
            Consumer<Window> windows) {
        Map<Boolean, List<Event>> byChanging = events.stream()
                .collect(Collectors.partitioningBy(event -> event.recurrenceId().isPresent()));
        List<Event> changing = byChanging.getOrDefault(true, List.of());
        List<Event> revisions = byChanging.getOrDefault(false, List.of());
        Event main = revisions.isEmpty() ? null : Event.latest(revisions);
        Predicate<Event> counts = event -> !event.isCancelled()
                && !event.isUndated()
                && chosen.test(event.title().isEmpty() && main != null ? main.title() : event.title());
        if (main == null || main.isUndated()) { // as in an invitation to one occurrence
            alone(changing).stream()
                    .map(Event::latest)
                    .filter(counts)
                    .forEach(event -> windows.accept(event.length().from(event.start())));
        } else if (!main.isCancelled()) {
            new Series(main, changing, counts, allowance).follow(exactFrom, end, windows);
        }
    }

    private static Collection<List<Event>> alone(List<Event> changing) {
        return changing.stream()
                .collect(Collectors.groupingBy(change -> {
                    Line id = change.recurrenceId().orElseThrow();
                    return change.zones().read(id, id.value()).instant();
                }))
                .values();
    }

    private void follow(Instant exactFrom, Instant end, Consumer<Window> windows) {
        Instant last = changes.isEmpty() || changes.lastKey().isBefore(end) ? end : changes.lastKey();
        Instant horizon = last.plus(furthestBack());
        boolean mainCounts = counts.test(main);
        var replaced = new HashSet<Instant>();
        var followed = new HashSet<Instant>();
        eachOccurrence(horizon, (start, length) -> {
            Instant id = start.instant();
            nearMisses.meet(start);
            if (changes.containsKey(id)) {
                replaced.add(id);
            } else if (!isLeftOut(start)) {
                Instant changedSince = lastingChanges.floorKey(id);
                Course course = changedSince == null ? null : courses.get(changedSince);
                if (course != null) {
                    followed.add(changedSince);
                    windows.accept(course.length().from(moved(start, course)));
                } else if (changedSince == null && mainCounts) {
                    windows.accept(length.from(start));
                }
            }
        });
        nearMisses.refuseBetween(exactFrom, horizon);
        changes.forEach((id, change) -> {
            if (followed.contains(id) && !replaced.contains(id)) {
                throw change.lines()
                        .bad("this change to all later occurrences begins at one that its series does not have."
                                + " Remove it, or correct its RECURRENCE-ID.");
            }
            boolean outdated = !replaced.contains(id) && change.sequence() < main.sequence();
            if (counts.test(change) && !outdated && !isLeftOut(replacedBy(change))) {
                windows.accept(change.length().from(change.start()));
            }
        });
    }

    /** How much earlier than its rule says an occurrence can begin. */
    private Duration furthestBack() {
        return courses.values().stream()
                .map(course -> Duration.between(
                                course.to().instant(), course.from().instant())
                        .plusDays(1))
                .reduce(Duration.ZERO, (one, other) -> one.compareTo(other) > 0 ? one : other);
    }

    private void eachOccurrence(Instant end, BiConsumer<Time, Length> occurrences) {
        Length length = main.length();
        var periods = new HashSet<Instant>();
        main.lines()
                .all("RDATE")
                .forEach(line -> line.values().forEach(text -> {
                    String[] period = text.split("/", 2);
                    Time start = main.zones().read(line, period[0], first);
                    if (period.length == 1) {
                        occurrences.accept(asStart(start, line), length);
                    } else {
                        periods.add(start.instant());
                        occurrences.accept(
                                start,
                                period[1].matches("\\d.*")
                                        ? Length.between(start, main.zones().read(line, period[1], first), line)
                                        : Length.read(line, period[1]));
                    }
                }));
        Consumer<Time> usual = start -> {
            if (!periods.contains(start.instant())) {
                occurrences.accept(start, length);
            }
        };
        List<Rule> rules = main.rules();
        if (rules.isEmpty() || !rules.stream().allMatch(rule -> rule.hasEndedBy(first))) {
            usual.accept(first);
        }
        rules.forEach(rule -> rule.follow(end, allowance, usual));
    }

    private boolean isLeftOut(Time start) {
        return leftOut.contains(start.instant())
                || daysLeftOut.contains(start.localIn(first.zone()).toLocalDate());
    }

    /** By the wall clock, so that a series which was moved to 22:00 stays there in summer. */
    private Time moved(Time start, Course course) {
        Duration later = Duration.between(course.from().localIn(first.zone()), start.localIn(first.zone()));
        Time to = course.to().form() == Time.Form.UTC && !first.isDate()
                ? first.at(course.to().localIn(first.zone()))
                : course.to();
        return to.at(to.local().plus(later));
    }

    private Time replacedBy(Event change) {
        Line id = change.recurrenceId().orElseThrow();
        return asStart(change.zones().read(id, id.value(), first), id);
    }

    /** Programs name the occurrences of a series of whole days by times too, and those of other series by dates. */
    private Time asStart(Time given, Line line) {
        if (!given.isDate() && !first.isDate()) {
            return given;
        }
        LocalDateTime start = first.isDate()
                ? main.zones().dayOf(given, line)
                : given.local().with(first.local().toLocalTime());
        return first.at(start);
    }
}
