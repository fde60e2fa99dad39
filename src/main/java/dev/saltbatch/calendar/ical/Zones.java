package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The zones of one {@code VCALENDAR}, in which its times are read. */
final class Zones {
    private static final Instant LAST_CHANGE = Instant.parse("2150-01-01T00:00:00Z");
    private static final int LONGEST_NAME = 255;

    private final Component calendar;
    private final ZoneRules own;
    private final Map<String, Component> described = new HashMap<>();
    private final Map<String, ZoneRules> known = new HashMap<>();
    private final Allowance allowance;
    private final Map<List<String>, ZoneRules> byContent;

    /**
     * @param own the zone of the stored calendar, in which whole days begin and end
     * @param byContent is shared by a file's calendars, since each invitation repeats the same zone
     */
    Zones(Component calendar, ZoneId own, Allowance allowance, Map<List<String>, ZoneRules> byContent) {
        this.byContent = byContent;
        this.calendar = calendar;
        this.own = own.getRules();
        this.allowance = allowance;
        calendar.parts("VTIMEZONE").forEach(zone -> described.putIfAbsent(zone.text("TZID"), zone));
    }

    /** If it names no zone, a date is in the stored calendar's, and a time in the one that the file names for itself, if any. */
    Time read(Line line, String text) {
        return Time.read(line, text, isDate -> zoneIn(line).orElseGet(() -> isDate ? own : usual()));
    }

    /** The same for a further time of a series that begins at {@code start}, whose zone it takes if it names none. */
    Time read(Line line, String text, Time start) {
        return Time.read(line, text, isDate -> zoneIn(line).orElse(start.zone()));
    }

    private Optional<ZoneRules> zoneIn(Line line) {
        return line.parameter("TZID").map(name -> named(name, line));
    }

    private ZoneRules usual() {
        return calendar.all("X-WR-TIMEZONE")
                .filter(line -> !line.text().isEmpty())
                .findFirst()
                .map(line -> named(line.text(), line))
                .orElse(own);
    }

    /** The day that a time means in a series of whole days. Programs give its midnight, and some give that in UTC. */
    LocalDateTime dayOf(Time time, Line line) {
        Stream<ZoneRules> meant = time.form() == Time.Form.UTC
                ? Stream.of(
                                Stream.of(time.zone(), own, usual()),
                                described.entrySet().stream()
                                        .map(zone -> named(
                                                zone.getKey(), zone.getValue().begin())))
                        .flatMap(zones -> zones)
                : Stream.of(time.zone());
        allowance.use(10L * described.size(), line);
        return meant.map(time::localIn)
                .filter(local -> local.toLocalTime().equals(LocalTime.MIDNIGHT))
                .findFirst()
                .orElseGet(() -> {
                    LocalTime clock = time.local().toLocalTime();
                    if (time.form() == Time.Form.UTC && clock.isAfter(LocalTime.NOON) && clock.getSecond() == 0) {
                        throw line.bad(
                                line.name() + " could mean " + time.local().toLocalDate()
                                        + ", or the day that begins at that time further east. Give only a date.");
                    }
                    return time.local().toLocalDate().atStartOfDay();
                });
    }

    /**
     * A name that means one place goes by today's rules, since a file's own may be out of date. A short one, such as
     * {@code GMT} or {@code CET}, means whatever the file says.
     */
    private ZoneRules named(String name, Line user) {
        return known.computeIfAbsent(
                name,
                unused -> ofPlace(name)
                        .map(ZoneId::getRules)
                        .or(() -> Optional.ofNullable(described.get(name))
                                .map(zone -> byContent.computeIfAbsent(zone.content(), content -> rulesOf(zone))))
                        .or(() -> ZoneNames.of(name.replaceFirst("^/", "")).map(ZoneId::getRules))
                        .orElseThrow(() -> user.bad("the time zone " + BadRequest.show(name)
                                + " is not known, and no VTIMEZONE in the file describes it.")));
    }

    /** Some programs put a path of their own before the usual name. */
    private static Optional<ZoneId> ofPlace(String name) {
        if (!name.contains("/") || name.length() > LONGEST_NAME) {
            return ZoneNames.ofWindows(name);
        }
        return Stream.iterate(name, rest -> rest.contains("/"), rest -> rest.substring(rest.indexOf('/') + 1))
                .limit(name.startsWith("/") ? LONGEST_NAME : 1)
                .flatMap(rest -> ZoneNames.usual(rest).stream())
                .findFirst()
                .or(() -> ZoneNames.ofWindows(name));
    }

    private ZoneRules rulesOf(Component zone) {
        var offsets = new TreeMap<Instant, ZoneOffset>();
        for (Component part :
                Stream.concat(zone.parts("DAYLIGHT"), zone.parts("STANDARD")).toList()) {
            ZoneOffset before = offsetIn(part.required("TZOFFSETFROM"));
            ZoneOffset after = offsetIn(part.required("TZOFFSETTO"));
            eachOnset(part, before.getRules(), onset -> offsets.put(onset.instant(), after));
        }
        if (offsets.isEmpty()) {
            throw zone.bad("this VTIMEZONE has neither STANDARD nor DAYLIGHT.");
        }
        ZoneOffset first = offsetIn(Stream.concat(zone.parts("STANDARD"), zone.parts("DAYLIGHT"))
                .map(part -> part.required(part.kind().equals("STANDARD") ? "TZOFFSETTO" : "TZOFFSETFROM"))
                .findFirst()
                .orElseThrow());
        var changes = new ArrayList<ZoneOffsetTransition>();
        offsets.forEach((at, after) -> {
            ZoneOffset before =
                    changes.isEmpty() ? first : changes.get(changes.size() - 1).getOffsetAfter();
            if (!after.equals(before)) {
                changes.add(ZoneOffsetTransition.of(LocalDateTime.ofInstant(at, before), before, after));
            }
        });
        return ZoneRules.of(first, first, List.of(), changes, List.of());
    }

    private void eachOnset(Component part, ZoneRules before, Consumer<Time> onsets) {
        Line begin = part.required("DTSTART");
        Time first = Time.read(begin, begin.value(), isDate -> before);
        onsets.accept(first);
        part.all("RDATE")
                .forEach(line -> line.values().forEach(text -> onsets.accept(Time.read(line, text, isDate -> before))));
        part.all("RRULE")
                .forEach(line -> new Rule(line, first).follow(LAST_CHANGE, allowance, onset -> {
                    allowance.use(100, line); // each is kept in memory
                    onsets.accept(onset);
                }));
    }

    private static ZoneOffset offsetIn(Line line) {
        try {
            return ZoneOffset.of(line.text());
        } catch (DateTimeException e) {
            throw line.bad(BadRequest.show(line.text()) + " is no offset from UTC. One is written as +0100.");
        }
    }
}
