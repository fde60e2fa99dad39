package dev.saltbatch.calendar;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import dev.saltbatch.calendar.ical.IcalEvents;
import dev.saltbatch.calendar.ical.ZoneNames;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Size;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A calendar as a person gave it: what is allowed, what is denied, and in which zone. */
public final class CalendarDefinition {
    /** Long enough to hold a yearly window, wherever in the year we are. */
    private static final Duration AHEAD = Duration.ofDays(400);

    private static final Duration BACK = Duration.ofDays(2);
    private static final int MOST_ENTRIES = 1000;

    private static final String BAD_ENTRIES =
            "give a list of at most " + MOST_ENTRIES + " objects, each with from and to.";

    /** The fields of a calendar. */
    @Schema(requiredProperties = "zone")
    public record Body(
            @Schema(description = "The zone of all days and times, such as Europe/Berlin.")
            Value zone,

            @Schema(description = "The openings.") @Size(max = MOST_ENTRIES, message = BAD_ENTRIES) @Restricts @Nullable
            List<Allow> allow,

            @Schema(description = "Whole days that are closed.")
            @Size(max = MOST_ENTRIES, message = BAD_ENTRIES)
            @Restricts
            @Nullable
            List<Deny> deny,

            @Schema(description = "An iCalendar file whose events are the openings.") @Restricts
            Value ical,

            @Schema(description = "Only the events of this title.") @Restricts
            Value summary,

            Value description) {}

    @Schema(requiredProperties = {"from", "to"})
    record Allow(
            @Schema(
                    description = "Such as [sat, sun] or mon-fri. Unless given, every day.",
                    implementation = String[].class)
            @Restricts
            Value days,

            @Schema(description = "Such as 22:00 or 10pm.") Value from,

            @Schema(description = "On the next day, if it is not after from.")
            Value to,

            Value comment) {}

    @Schema(requiredProperties = "from")
    record Deny(
            @Schema(description = "The first day, such as 2026-12-20.")
            Value from,

            @Schema(description = "The last day. Unless given, the first.") @Restricts
            Value to,

            Value comment) {}

    /** It belongs to the day on which it opens. */
    public record Weekly(Set<DayOfWeek> days, LocalTime from, LocalTime to) {}

    private final ZoneId zone;
    private final List<Weekly> allowed;
    private final List<Window> denied;
    private final @Nullable IcalEvents events;

    /** Many templates may name one calendar, and each is checked against it. */
    private final Map<Instant, OpeningHours> byDay = new HashMap<>();

    private CalendarDefinition(Body body) {
        zone = zoneOf(body.zone());
        allowed = Stream.ofNullable(body.allow())
                .flatMap(List::stream)
                .map(CalendarDefinition::weeklyOf)
                .toList();
        denied = Stream.ofNullable(body.deny())
                .flatMap(List::stream)
                .map(this::wholeDays)
                .toList();
        if (body.allow() != null && allowed.isEmpty()) {
            throw new BadRequest(
                    "allow",
                    "the list is empty. Give a window, or leave the field out to allow all that is not denied.");
        }
        events = body.ical().json() instanceof String text
                ? new IcalEvents(text, body.summary().text(), zone)
                : null;
        if (events == null && (body.ical().isGiven() || body.summary().isGiven())) {
            throw body.ical().bad("give the text of an iCalendar file.");
        }
    }

    /** Throws {@link BadRequest}. */
    public static CalendarDefinition read(Map<String, ?> definition) {
        return new CalendarDefinition(RequestReader.read(definition, Body.class));
    }

    public static ZoneId zoneOf(Value given) {
        String name = given.text();
        return Optional.ofNullable(name)
                .flatMap(ZoneNames::of)
                .orElseThrow(() -> given.bad((name == null ? "is missing." : BadRequest.show(name) + " is not known.")
                        + " Give one such as \"Europe/Berlin\" or \"UTC\"."));
    }

    private static Weekly weeklyOf(Allow entry) {
        if (entry.days().isGiven()
                && entry.from().json() instanceof String from
                && from.strip().startsWith("24:")) {
            throw entry.from().bad("24:00 is the end of a day. Give 00:00, and in days the day that then begins.");
        }
        return new Weekly(
                Weekdays.of(entry.days()),
                TimeOfDay.start(entry.from(), entry.to()),
                TimeOfDay.end(entry.from(), entry.to()));
    }

    private Window wholeDays(Deny entry) {
        LocalDate first = date(entry.from());
        LocalDate last = entry.to().isGiven() ? date(entry.to()) : first;
        if (last.isBefore(first)) {
            throw entry.to().bad("it is before from, so nothing would be denied.");
        }
        return new Window(
                first.atStartOfDay(zone).toInstant(),
                last.plusDays(1).atStartOfDay(zone).toInstant());
    }

    private static LocalDate date(Value given) {
        String text = requireNonNullElse(given.text(), "");
        try {
            return LocalDate.parse(text.length() == 10 ? text : "");
        } catch (DateTimeParseException e) {
            throw given.bad(BadRequest.show(text) + " is no date. Give one such as \"2026-12-20\".");
        }
    }

    /** The entries of {@code allow}, in their order. */
    public List<Weekly> allowed() {
        return allowed;
    }

    public ZoneId zone() {
        return zone;
    }

    /** The windows from then on. One that has been open for long is cut off a few days back. Throws {@link BadRequest} if there are too many. */
    OpeningHours hoursFrom(Instant time) {
        return byDay.computeIfAbsent(time.truncatedTo(ChronoUnit.DAYS), day -> workOut(day, Instant.MAX));
    }

    /** Throws {@link BadRequest} for what keeps it from being stored now. That includes doubts that must not close a stored one later. */
    void checkNew(Instant now) {
        Instant today = now.truncatedTo(ChronoUnit.DAYS);
        byDay.put(today, workOut(today, today));
    }

    private OpeningHours workOut(Instant day, Instant exactFrom) {
        var span = new Window(day.minus(BACK), day.plus(AHEAD));
        Stream<Window> open = allowed.isEmpty() && events == null
                ? Stream.of(span)
                : Stream.concat(
                        weekly(span), events == null ? Stream.empty() : events.within(span, exactFrom).stream());
        return new OpeningHours(without(
                merged(open), merged(denied.stream().filter(days -> days.end().isAfter(span.start())))));
    }

    /** Both lists are in order. */
    private static List<Window> without(List<Window> open, List<Window> closed) {
        var left = new ArrayList<Window>();
        var denials = new ArrayDeque<>(closed);
        for (Window window : open) {
            Instant start = window.start();
            while (!denials.isEmpty() && denials.element().start().isBefore(window.end())) {
                Window denial = denials.element();
                left.add(new Window(start, denial.start()));
                start = Collections.max(List.of(start, denial.end()));
                if (start.isAfter(window.end())) {
                    break; // it may reach into the next window
                }
                denials.remove();
            }
            left.add(new Window(start, window.end()));
        }
        return left.stream().filter(part -> part.start().isBefore(part.end())).toList();
    }

    private Stream<Window> weekly(Window span) {
        return LocalDate.ofInstant(span.start(), zone)
                .datesUntil(LocalDate.ofInstant(span.end(), zone))
                .flatMap(day -> allowed.stream()
                        .filter(entry -> entry.days().contains(day.getDayOfWeek()))
                        .map(entry -> new Window(
                                moment(day.atTime(entry.from()), zone),
                                moment(
                                        day.plusDays(entry.to().isAfter(entry.from()) ? 0 : 1)
                                                .atTime(entry.to()),
                                        zone))));
    }

    /** A time that summer time skips counts as the moment after the change, and one that it repeats as its first. */
    public static Instant moment(LocalDateTime local, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isGap()
                ? change.getInstant()
                : local.atZone(zone).toInstant();
    }

    private static List<Window> merged(Stream<Window> windows) {
        var merged = new ArrayDeque<Window>();
        windows.filter(window -> window.start().isBefore(window.end()))
                .sorted(Comparator.comparing(Window::start))
                .forEachOrdered(next -> {
                    Window last = merged.isEmpty() || merged.getLast().end().isBefore(next.start())
                            ? next
                            : merged.removeLast();
                    merged.add(new Window(last.start(), Collections.max(List.of(last.end(), next.end()))));
                });
        return List.copyOf(merged);
    }
}
