package dev.saltbatch.calendar.ical;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a file into its components. A fault that could change a time is refused, and any other is passed over. */
final class IcalFile {
    private static final int DEEPEST = 10;
    private static final Pattern NAME = Pattern.compile("[\\w-]*+");

    /** No other property bears on a window. */
    private static final Set<String> USED = Set.of(
            "METHOD",
            "CALSCALE",
            "X-WR-TIMEZONE",
            "TZID",
            "TZOFFSETFROM",
            "TZOFFSETTO",
            "UID",
            "SUMMARY",
            "STATUS",
            "SEQUENCE",
            "LAST-MODIFIED",
            "DTSTAMP",
            "RECURRENCE-ID",
            "DTSTART",
            "DTEND",
            "DURATION",
            "RRULE",
            "RDATE",
            "EXRULE",
            "EXDATE");

    private final List<Component> calendars = new ArrayList<>();
    private final Deque<Component> open = new ArrayDeque<>();

    /** Whether a line that is no property would be the rest of a description or the like. */
    private boolean afterUnused;

    private IcalFile() {}

    /** Its {@code VCALENDAR}s. Throws {@link BadRequest}. */
    static List<Component> read(String text) {
        var file = new IcalFile();
        var unfolded = new StringBuilder();
        int number = 0;
        int first = 1;
        for (var lines = text.replace("\uFEFF", "").lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            number++;
            if (!unfolded.isEmpty() && (line.startsWith(" ") || line.startsWith("\t"))) {
                unfolded.append(line, 1, line.length());
            } else if (!line.isEmpty()) {
                file.take(first, unfolded.toString());
                unfolded = new StringBuilder(line.stripLeading());
                first = number;
            }
        }
        file.take(first, unfolded.toString());
        if (!file.open.isEmpty()) {
            throw new BadRequest("ical", "it is cut off before END:VCALENDAR.");
        }
        if (file.calendars.isEmpty()) {
            throw new BadRequest(
                    "ical", "it is not an iCalendar file: no line is BEGIN:VCALENDAR. Give the text of an .ics file.");
        }
        return file.calendars;
    }

    private void take(int number, String text) {
        Matcher name = NAME.matcher(text);
        int end = name.lookingAt() ? name.end() : 0;
        var line = new Line(number, text.substring(0, end).toUpperCase(Locale.ROOT), text.substring(end));
        boolean isProperty = line.rest().startsWith(";") || line.rest().startsWith(":");
        if (isProperty && line.name().equals("BEGIN")) {
            begin(line);
        } else if (open.isEmpty()) {
            return; // such as a web server's remark
        } else if (isProperty && line.name().equals("END")) {
            end(line);
        } else if (USED.contains(line.name()) && (isProperty || text.startsWith(line.name()))) {
            if (open.size() == 1 && line.name().matches("RRULE|RDATE|EXDATE")) {
                throw line.bad(line.name() + " stands outside BEGIN:VEVENT and END:VEVENT.");
            }
            open.element().add(line);
        } else if ((isProperty && line.rest().contains(":")) || line.name().startsWith("X-")) {
            afterUnused = true;
            return;
        } else if (afterUnused) {
            return;
        } else {
            throw line.bad(BadRequest.show(text)
                    + " is no property. If it continues the line before, it must begin with a space.");
        }
        afterUnused = false;
    }

    private void begin(Line line) {
        var component = new Component(kindIn(line), line, new HashMap<>(), new ArrayList<>());
        Component around = open.peek();
        if (around == null && !component.kind().equals("VCALENDAR")) {
            throw line.bad("BEGIN:" + component.kind() + " stands outside BEGIN:VCALENDAR and END:VCALENDAR.");
        }
        if (around != null && endsFirst(around, component)) {
            throw notEnded(around, line);
        }
        if (open.size() == DEEPEST) {
            throw line.bad("components are nested deeper than " + DEEPEST + " levels.");
        }
        (around == null ? calendars : around.parts()).add(component);
        open.push(component);
    }

    private static boolean endsFirst(Component around, Component next) {
        return next.kind().equals("VCALENDAR")
                || (next.kind().equals("VEVENT") && !around.kind().equals("VCALENDAR"));
    }

    /** A mistyped name ends the innermost component too. */
    private void end(Line line) {
        Component ended = open.pop();
        if (!ended.kind().equals(kindIn(line))
                && open.stream().anyMatch(outer -> outer.kind().equals(kindIn(line)))) {
            throw notEnded(ended, line);
        }
    }

    private static String kindIn(Line line) {
        return Text.clip(line.text(), 60).toUpperCase(Locale.ROOT);
    }

    private static BadRequest notEnded(Component component, Line next) {
        return component.bad("this " + component.kind() + " has no END before line " + next.number() + ".");
    }
}
