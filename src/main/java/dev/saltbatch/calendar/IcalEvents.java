package dev.saltbatch.calendar;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.time.Window;
import dev.saltbatch.request.BadRequest;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.fortuna.ical4j.model.Recur;
import net.fortuna.ical4j.model.TemporalAmountAdapter;
import org.jspecify.annotations.Nullable;

/** Turns the events of an iCalendar file into windows. What it cannot follow exactly, it refuses. */
final class IcalEvents {
    private static final int MOST_RULES = 50;
    private static final int MOST_WINDOWS = 10_000;
    private static final int EARLIEST_YEAR = 2000;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss").withResolverStyle(ResolverStyle.STRICT);
    private static final Pattern UNTIL = Pattern.compile("(?:^|;)UNTIL=([^;]*)");

    /** Each occurrence that another event moves or cancels, by its series. */
    private final Map<String, Set<Instant>> replaced = new HashMap<>();

    private final List<IcalFile.Event> events;
    private final ZoneId usualZone;

    /** With a {@code summary}, only the events of that title count. A time without a zone is in {@code usualZone}. */
    IcalEvents(String text, @Nullable String summary, ZoneId usualZone) {
        this.usualZone = usualZone;
        List<IcalFile.Event> all = IcalFile.read(text);
        Set<String> chosenSeries = all.stream()
                .filter(event -> titleOf(event).equals(summary))
                .map(event -> event.text("UID"))
                .collect(Collectors.toSet());
        this.events = all.stream()
                .filter(event -> !event.text("STATUS").equalsIgnoreCase("CANCELLED")
                        && (summary == null
                                || titleOf(event).equals(summary)
                                || (titleOf(event).isEmpty()
                                        && event.first("RECURRENCE-ID").isPresent()
                                        && chosenSeries.contains(event.text("UID")))))
                .toList();
        if (events.isEmpty()) {
            String titles = all.stream()
                    .map(event -> BadRequest.show(titleOf(event)))
                    .distinct()
                    .limit(10)
                    .collect(Collectors.joining(", "));
            throw summary == null
                    ? new BadRequest("ical", "it has no event.")
                    : new BadRequest("summary", "no event has that title. There are: " + titles + ".");
        }
        if (events.stream().flatMap(event -> event.all("RRULE")).count() > MOST_RULES) {
            throw new BadRequest(
                    "ical", "it has more than " + MOST_RULES + " recurring events. Choose some with summary.");
        }
        for (IcalFile.Event event : all) {
            event.first("RECURRENCE-ID")
                    .ifPresent(line -> inEvent(event, () -> {
                        refuseIf(
                                line.parameters().containsKey("RANGE"),
                                "RECURRENCE-ID with RANGE is not supported. End the series, and begin a new one.");
                        return replaced.computeIfAbsent(event.text("UID"), series -> new HashSet<>())
                                .add(timeOf(line, line.value()).toInstant());
                    }));
        }
    }

    private static String titleOf(IcalFile.Event event) {
        return event.text("SUMMARY").replaceAll("\\\\([,;\\\\])", "$1");
    }

    List<Window> within(Window span) {
        var windows = new ArrayList<Window>();
        for (IcalFile.Event event : events) {
            windows.addAll(inEvent(event, () -> occurrences(event, span)));
            if (windows.size() > MOST_WINDOWS) {
                throw new BadRequest("ical", "it has more than " + MOST_WINDOWS + " windows in a year.");
            }
        }
        return windows;
    }

    private static <T> T inEvent(IcalFile.Event event, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            String why = Text.clip(String.valueOf(e.getMessage()), 200);
            throw new BadRequest("ical", "the event " + BadRequest.show(titleOf(event)) + " cannot be read. " + why);
        }
    }

    private static void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalArgumentException(why);
        }
    }

    private List<Window> occurrences(IcalFile.Event event, Window span) {
        refuseIf(event.first("EXRULE").isPresent(), "EXRULE is not supported. Use EXDATE.");
        IcalFile.Line begin =
                event.first("DTSTART").orElseThrow(() -> new IllegalArgumentException("It has no DTSTART."));
        ZonedDateTime first = timeOf(begin, begin.value());
        TemporalAmount length = lengthOf(event, first, isDate(begin.value()));
        boolean moved = event.first("RECURRENCE-ID").isPresent();
        Set<Instant> leftOut = new HashSet<>(moved ? Set.of() : replaced.getOrDefault(event.text("UID"), Set.of()));
        timesIn(event, "EXDATE", first).forEach(time -> leftOut.add(time.toInstant()));
        Window lookedAt = new Window(
                span.start().minus(Duration.between(first, first.plus(length))).minus(Duration.ofDays(1)), span.end());
        Stream<ZonedDateTime> listed = Stream.concat(Stream.of(first), timesIn(event, "RDATE", first));
        return Stream.concat(listed, event.all("RRULE").flatMap(rule -> repeats(rule.value(), first, lookedAt)))
                .filter(start -> !leftOut.contains(start.toInstant()))
                .map(start -> new Window(start.toInstant(), start.plus(length).toInstant()))
                .filter(window ->
                        window.end().isAfter(span.start()) && window.start().isBefore(span.end()))
                .toList();
    }

    /** As the standard has it, each occurrence lasts exactly as long as the first, and an all-day one whole days. */
    private TemporalAmount lengthOf(IcalFile.Event event, ZonedDateTime first, boolean allDay) {
        TemporalAmount length = event.first("DTEND")
                .map(line -> timeOf(line, line.value()))
                .<TemporalAmount>map(end -> allDay
                        ? Period.ofDays((int) ChronoUnit.DAYS.between(first.toLocalDate(), end.toLocalDate()))
                        : Duration.between(first, end))
                .or(() -> event.first("DURATION")
                        .map(line -> TemporalAmountAdapter.parse(line.value().strip())
                                .getDuration()))
                .orElse(allDay ? Period.ofDays(1) : Duration.ZERO);
        refuseIf(!first.plus(length).isAfter(first), "It does not end after its start.");
        return length;
    }

    /** A bare date stands for the occurrence on that day. */
    private Stream<ZonedDateTime> timesIn(IcalFile.Event event, String name, ZonedDateTime first) {
        return event.all(name)
                .flatMap(line -> Stream.of(line.value().split(",", -1))
                        .map(text -> isDate(text)
                                ? ZonedDateTime.of(
                                        timeOf(line, text).toLocalDate(), first.toLocalTime(), first.getZone())
                                : timeOf(line, text)));
    }

    /** A rule runs on the wall clock of its event's zone. */
    private Stream<ZonedDateTime> repeats(String text, ZonedDateTime first, Window span) {
        String rule = text.strip().toUpperCase(Locale.ROOT);
        refuseIf(
                !rule.matches("(.*;)?FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)(;.*)?")
                        || rule.matches(".*BY(SECOND|MINUTE|HOUR)=[^;]*,.*"),
                "Its RRULE must repeat daily, weekly, monthly or yearly, and at most once a day.");
        refuseIf(rule.matches(".*(INTERVAL|COUNT)=(0+|-\\d+)(;.*)?"), "Its RRULE has an INTERVAL or a COUNT below 1.");
        refuseIf(first.getYear() < EARLIEST_YEAR, "It recurs since before " + EARLIEST_YEAR + ". Move its start.");
        Matcher until = UNTIL.matcher(rule);
        Instant last = span.end();
        if (until.find()) {
            ZonedDateTime given = timeOf(first.getZone(), until.group(1));
            last = Collections.min(
                    List.of(last, (isDate(until.group(1)) ? given.plusDays(1).minusSeconds(1) : given).toInstant()));
        }
        Instant end = last;
        LocalDateTime from = Collections.max(
                List.of(first.toLocalDateTime(), LocalDateTime.ofInstant(span.start(), first.getZone())));
        Recur<LocalDateTime> recur = new Recur<>(until.replaceAll("").replaceFirst("^;", ""));
        LocalDateTime to = LocalDateTime.ofInstant(end, first.getZone()).plusDays(1);
        return !from.isBefore(to)
                ? Stream.empty()
                : recur.getDates(first.toLocalDateTime(), from, to, MOST_WINDOWS + 1).stream()
                        .map(local -> local.atZone(first.getZone()))
                        .filter(start -> !start.toInstant().isAfter(end));
    }

    private static boolean isDate(String text) {
        return text.strip().length() == 8;
    }

    private ZonedDateTime timeOf(IcalFile.Line line, String text) {
        String zone = line.parameters().get("TZID");
        return timeOf(zone == null ? usualZone : ZoneNames.of(zone), text);
    }

    private static ZonedDateTime timeOf(ZoneId zone, String typed) {
        String text = typed.strip();
        if (isDate(text)) {
            return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE).atStartOfDay(zone);
        }
        return LocalDateTime.parse(text.replaceFirst("Z\\z", ""), TIME)
                .atZone(text.endsWith("Z") ? ZoneOffset.UTC : zone);
    }
}
