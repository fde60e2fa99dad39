package dev.saltbatch.calendar;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.fortuna.ical4j.data.CalendarParserImpl;
import net.fortuna.ical4j.data.ContentHandler;
import net.fortuna.ical4j.data.ParserException;
import net.fortuna.ical4j.data.UnfoldingReader;

/**
 * The events of an iCalendar file, as their lines. ical4j's own model is not built: it registers each file's time zones with the
 * JVM for good, and loses an occurrence that was moved.
 */
final class IcalFile implements ContentHandler {
    private static final int LONGEST = 512 << 10;

    /** One property of an event. */
    record Line(String name, Map<String, String> parameters, String value) {}

    record Event(List<Line> lines) {
        Stream<Line> all(String name) {
            return lines.stream().filter(line -> line.name().equals(name));
        }

        Optional<Line> first(String name) {
            return all(name).findFirst();
        }

        String text(String name) {
            return first(name).map(line -> line.value().strip()).orElse("");
        }
    }

    private final List<Event> events = new ArrayList<>();
    private final Deque<String> components = new ArrayDeque<>();
    private Map<String, String> parameters = new HashMap<>();
    private String value = "";
    private boolean ended;

    private IcalFile() {}

    static List<Event> read(String text) {
        if (text.length() > LONGEST) {
            throw new BadRequest(
                    "ical", "it is longer than 512 KiB. Export only the maintenance calendar, without its past.");
        }
        if (Pattern.compile("(?im)^BEGIN:VCALENDAR").matcher(text).results().count() > 1) {
            throw new BadRequest("ical", "it holds several calendars. Give one.");
        }
        var file = new IcalFile();
        try {
            String lines = text.replace("\uFEFF", "")
                    .strip()
                    .lines()
                    .filter(line -> !line.isEmpty())
                    .collect(Collectors.joining("\r\n", "", "\r\n"));
            new CalendarParserImpl().parse(new UnfoldingReader(new StringReader(lines)), file);
        } catch (IOException | ParserException e) {
            throw new BadRequest(
                    "ical", "it is not an iCalendar file. " + Text.clip(String.valueOf(e.getMessage()), 200));
        }
        if (!file.ended) {
            throw new BadRequest("ical", "it is cut off before END:VCALENDAR.");
        }
        return file.events;
    }

    @Override
    public void startCalendar() {}

    @Override
    public void endCalendar() {
        ended = true;
    }

    @Override
    public void startComponent(String name) {
        components.push(name.toUpperCase(Locale.ROOT));
        if ("VEVENT".equals(components.peek())) {
            events.add(new Event(new ArrayList<>()));
        }
    }

    @Override
    public void endComponent(String name) {
        components.poll();
    }

    @Override
    public void startProperty(String name) {
        parameters = new HashMap<>();
        value = "";
    }

    @Override
    public void parameter(String name, String text) {
        parameters.put(name.toUpperCase(Locale.ROOT), text.replace("\"", ""));
    }

    @Override
    public void propertyValue(String text) {
        value = text;
    }

    @Override
    public void endProperty(String name) {
        if ("VEVENT".equals(components.peek())) {
            events.get(events.size() - 1).lines().add(new Line(name.toUpperCase(Locale.ROOT), parameters, value));
        }
    }
}
