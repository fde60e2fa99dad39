package dev.saltbatch.calendar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.time.Window;
import dev.saltbatch.lab.Caps;
import dev.saltbatch.lab.Fuzzer;
import dev.saltbatch.request.BadRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a calendar holds, it gives its openings in order or is refused with a message, within the caps. */
class CalendarFuzzTest {
    private static final Instant NOW = Instant.parse("2027-01-04T00:00:00Z");
    private static final String START = "UID:a|DTSTART:20270109T200000Z|DURATION:PT30M|";
    private static final String ZONE =
            "BEGIN:VTIMEZONE|TZID:Z%d|BEGIN:STANDARD|DTSTART:19701025T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|"
                    + "RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|END:VTIMEZONE|";
    private static final List<String> FILES = List.of(
            file(
                    "X-WR-TIMEZONE:Europe/Berlin|",
                    START
                            + "RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE;BYSETPOS=1,-1;COUNT=9|EXDATE:20270201T200000Z,20270224,20270301|"),
            file(
                    ZONE.formatted(0),
                    "UID:a|SEQUENCE:1|DTSTART;TZID=Z0:20270109T200000|DTEND;TZID=Z0:20270109T230000|RRULE:FREQ=WEEKLY;INTERVAL=2;WKST=SU;UNTIL=20280101|"
                            + "END:VEVENT|BEGIN:VEVENT|UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE;TZID=Z0:20270123T200000|DTSTART:20270124T100000Z|DURATION:P1DT2H|"),
            file(
                    "METHOD:PUBLISH|",
                    "SUMMARY:x|DTSTART;VALUE=DATE:20270109|RRULE:FREQ=YEARLY;BYMONTH=1,2,3;BYMONTHDAY=9,10,-1|RDATE;VALUE=PERIOD:20270501T100000Z/PT1H,20270601T100000Z/20270601T110000Z|"
                            + "BEGIN:VALARM|DURATION:PT5M|END:VALARM|"));
    private static final List<String> WORDS = List.of(
            ("0 -1 366 999999 2000000000 M 54MO SECONDLY HOURLY DAILY YEARLY BYWEEKNO BYYEARDAY BYHOUR 00000101 00010101T000000Z 99991231 99991231T235959Z "
                            + "20270230 P99999W PT9999999H +1800 -1800 +9999 RRULE EXDATE RDATE END BEGIN VEVENT Z0 \" ; : , = /")
                    .split(" ", -1));
    private static final List<String> LISTS = List.of(
            "BYSECOND 60",
            "BYMINUTE 59",
            "BYHOUR 23",
            "BYDAY 53",
            "BYDAY 5",
            "BYDAY 0",
            "BYMONTHDAY 31",
            "BYYEARDAY 366",
            "BYWEEKNO 52",
            "BYMONTH 12",
            "BYSETPOS 366",
            "BYSETPOS 3");

    private final AtomicInteger accepted = new AtomicInteger();

    private static String file(String head, String event) {
        return ("BEGIN:VCALENDAR|" + head + "BEGIN:VEVENT|" + event + "END:VEVENT|END:VCALENDAR|").replace('|', '\n');
    }

    private void read(String file) {
        try {
            CalendarDefinition calendar = CalendarDefinition.read(Map.of("zone", "Europe/Berlin", "ical", file));
            calendar.checkNew(NOW);
            Instant last = Instant.MIN;
            for (Window window : calendar.hoursFrom(NOW).windows()) {
                assertThat(window.start().isAfter(last) && window.end().isAfter(window.start()))
                        .isTrue();
                last = window.end();
            }
            accepted.incrementAndGet();
        } catch (BadRequest refused) {
            assertThat(refused.getMessage()).hasSizeLessThan(700).matches(Text::isStorable);
        }
    }

    @Test
    void filesWithWrongWords() {
        Fuzzer.run(3000, random -> Fuzzer.reword(Fuzzer.pick(FILES, random), WORDS, random), this::read);

        assertThat(accepted).hasPositiveValue();
    }

    @Test
    void filesInWhichPartsAreRepeated() {
        Fuzzer.run(
                300,
                random -> Fuzzer.grow(Fuzzer.grow(Fuzzer.pick(FILES, random), 1 << 20, random), 1 << 20, random),
                this::read);

        assertThat(accepted).hasPositiveValue();
    }

    @Test
    void rulesOfAnyParts() {
        Fuzzer.run(
                500,
                random -> file(
                        "",
                        "DTSTART:" + Fuzzer.pick(List.of("2027", "2027", "1970", "0001"), random)
                                + "0109T200000Z|DURATION:PT30M|RRULE:" + rule(random) + "|"),
                this::read);

        assertThat(accepted).hasPositiveValue();
    }

    private static String rule(Random random) {
        var rule = new StringBuilder(
                "FREQ=" + Fuzzer.pick(List.of("HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"), random));
        rule.append(Fuzzer.pick(List.of("", "", "", ";INTERVAL=7", ";INTERVAL=999999", ";COUNT=999999"), random));
        for (int parts = random.nextInt(5); parts > 0; parts--) {
            String[] list = Fuzzer.pick(LISTS, random).split(" ", -1);
            int most = Integer.parseInt(list[1]);
            rule.append(';')
                    .append(list[0])
                    .append('=')
                    .append(Stream.generate(() -> (most == 0
                                            ? ""
                                            : (most != 12 && most != 23 && random.nextInt(4) == 0 ? "-" : "")
                                                    + (1 + random.nextInt(most)))
                                    + (list[0].equals("BYDAY")
                                            ? Fuzzer.pick(List.of("MO", "TU", "WE", "TH", "FR", "SA", "SU"), random)
                                            : ""))
                            .limit(Fuzzer.pick(List.of(1, 1, 3, 30, 150), random))
                            .collect(Collectors.joining(",")));
        }
        return rule.toString();
    }

    static Stream<Object[]> partsThatMultiply() {
        String change = "END:VEVENT|BEGIN:VEVENT|UID:a|RECURRENCE-ID:20270109T200000Z|";
        String zones = IntStream.range(0, 20_000)
                .mapToObj(n -> ZONE.formatted(n).replaceFirst("RRULE[^|]*\\|", ""))
                .collect(Collectors.joining());
        return Stream.of(
                new Object[] {
                    "one line of dates", file("", START + "EXDATE:" + "20270116T200000,".repeat(400_000) + "|")
                },
                new Object[] {
                    "dates after parameters",
                    file("", START + "EXDATE" + ";A=b".repeat(500_000) + ":" + "20270116,".repeat(400_000) + "|")
                },
                new Object[] {
                    "dates and empty zones",
                    file("X-WR-TIMEZONE:|".repeat(200_000), START + "EXDATE:20270116T200000|".repeat(100_000))
                },
                new Object[] {
                    "changes and sequences", file("", START + "SEQUENCE:|".repeat(300_000) + change.repeat(50_000))
                },
                new Object[] {
                    "revisions and a title",
                    file(
                            "",
                            START + "STATUS:" + "x".repeat(3 << 20) + "|"
                                    + ("END:VEVENT|BEGIN:VEVENT|" + START).repeat(50_000))
                },
                new Object[] {
                    "dates and zones",
                    file(zones, "DTSTART:20270109|EXDATE:" + "20270116T030000Z,".repeat(200_000) + "|")
                },
                new Object[] {
                    "rules that seldom fit",
                    file(
                            "",
                            "DTSTART:20270109T200000Z|RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;COUNT=1|END:VEVENT|BEGIN:VEVENT|"
                                    .repeat(70_000))
                },
                new Object[] {
                    "rules that end at once",
                    file(
                            "",
                            "DTSTART:20270109T200000Z|RRULE:FREQ=YEARLY;BYDAY=MO,TU,WE,TH,FR,SA,SU;BYHOUR=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23;COUNT=1|END:VEVENT|BEGIN:VEVENT|"
                                    .repeat(40_000))
                });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("partsThatMultiply")
    void twoLongPartsDoNotMultiplyTheWork(String what, String file) {
        assertThat(file.length()).isLessThan(8 << 20);
        Caps.hold(() -> read(file));
    }

    @Test
    void aTimeIsOpenIfItIsAllowedAndItsDayIsNotDenied() {
        LocalDate today = LocalDate.ofInstant(NOW, ZoneOffset.UTC);
        Fuzzer.run(300, Random::nextLong, seed -> {
            var random = new Random(seed);
            int from = random.nextInt(24);
            int hours = 1 + random.nextInt(24);
            var closed = new HashSet<LocalDate>();
            var denials = random.ints(random.nextInt(8), -3, 30)
                    .mapToObj(today::plusDays)
                    .map(first -> {
                        LocalDate last = first.plusDays(random.nextInt(4));
                        first.datesUntil(last.plusDays(1)).forEach(closed::add);
                        return Map.of("from", first.toString(), "to", last.toString());
                    })
                    .toList();
            var open = CalendarDefinition.read(Map.of(
                            "zone",
                            "UTC",
                            "deny",
                            denials,
                            "allow",
                            List.of(Map.of(
                                    "from",
                                    "%02d:00".formatted(from),
                                    "to",
                                    "%02d:00".formatted((from + hours) % 24)))))
                    .hoursFrom(NOW);

            for (int hour = 0; hour < 35 * 24; hour++) {
                assertThat(open.at(NOW.plus(Duration.ofHours(hour))).isPresent())
                        .isEqualTo(
                                Math.floorMod(hour - from, 24) < hours && !closed.contains(today.plusDays(hour / 24)));
            }
        });
    }
}
