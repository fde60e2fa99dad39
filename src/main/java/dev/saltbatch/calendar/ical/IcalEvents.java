package dev.saltbatch.calendar.ical;

import dev.saltbatch.batch.time.Window;
import dev.saltbatch.request.BadRequest;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The events of an iCalendar file. Each method throws {@link BadRequest}. */
public final class IcalEvents {
    public static final int MOST_MEBIBYTES = 8;
    private static final int MOST_WINDOWS = 100_000;

    private final List<Component> calendars;
    private final Predicate<String> chosen;
    private final ZoneId zone;

    /** With a {@code summary}, only the events of that title count. Whole days begin and end in {@code zone}. */
    public IcalEvents(String text, @Nullable String summary, ZoneId zone) {
        if (text.length() > MOST_MEBIBYTES << 20) {
            throw new BadRequest(
                    "ical",
                    "it is longer than " + MOST_MEBIBYTES
                            + " MiB. Export only the maintenance calendar, without its past.");
        }
        this.calendars = IcalFile.read(text);
        this.chosen = title -> summary == null || summary.equals(title);
        this.zone = zone;
        List<String> titles = calendars.stream()
                .flatMap(calendar -> calendar.parts("VEVENT"))
                .map(event -> event.text("SUMMARY"))
                .distinct()
                .toList();
        if (summary != null && !titles.contains(summary)) {
            throw new BadRequest(
                    "summary",
                    "no event has that title. There are: "
                            + titles.stream().limit(10).map(BadRequest::show).collect(Collectors.joining(", ")) + ".");
        }
    }

    /**
     * The occurrences that reach into that span. One of no length, such as a reminder, is none.
     *
     * @param exactFrom from when on an exclusion or a change is refused if it has an occurrence's day but not its time
     */
    public List<Window> within(Window span, Instant exactFrom) {
        var allowance = new Allowance();
        var windows = new ArrayList<Window>();
        for (List<Event> series : chosenSeries(allowance)) {
            try {
                Series.follow(series, chosen, exactFrom, span.end(), allowance, window -> {
                    if (window.end().isAfter(span.start()) && window.start().isBefore(span.end())) {
                        windows.add(window);
                    }
                    if (windows.size() > MOST_WINDOWS) {
                        throw new BadRequest(
                                "ical",
                                "with it, the file has more than " + MOST_WINDOWS
                                        + " occurrences in a year and five weeks.");
                    }
                });
            } catch (BadRequest e) {
                throw new BadRequest(
                        "ical",
                        "the event " + BadRequest.show(series.get(0).title()) + " cannot be read, " + e.problem());
            }
        }
        return windows;
    }

    /** A fault in any other event does no harm. */
    private List<List<Event>> chosenSeries(Allowance allowance) {
        var byUid = new LinkedHashMap<Object, List<Event>>();
        var described = new HashMap<List<String>, ZoneRules>();
        for (Component calendar : calendars) {
            if (!calendar.text("CALSCALE").matches("(?i)|GREGORIAN")) {
                throw calendar.required("CALSCALE").bad("only the Gregorian calendar is supported.");
            }
            if (calendar.text("METHOD").matches("(?i)(DECLINE)?COUNTER")) {
                throw calendar.required("METHOD")
                        .bad(
                                "this message is about a proposed time, which nobody has agreed to. Export the calendar itself.");
            }
            var zones = new Zones(calendar, zone, allowance, described);
            boolean withdrawn = calendar.text("METHOD").equalsIgnoreCase("CANCEL");
            calendar.parts("VEVENT")
                    .forEach(event -> byUid.computeIfAbsent(
                                    event.text("UID").isEmpty() ? event.begin() : event.text("UID"),
                                    uid -> new ArrayList<>())
                            .add(new Event(event, zones, withdrawn)));
        }
        return byUid.values().stream()
                .filter(series -> series.stream().map(Event::title).anyMatch(chosen))
                .toList();
    }
}
