package dev.saltbatch.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Json;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.salt.format.SaltYaml;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarTest {
    private static List<String> windows(Map<String, ?> definition, String from, int count) {
        Instant start = Instant.parse(from + "T00:00:00Z");
        return CalendarDefinition.read(definition)
                .hoursFrom(start)
                .from(start)
                .limit(count)
                .map(window -> (window.start() + " " + window.end())
                        .replace(":00Z", "")
                        .replace("2027-", ""))
                .toList();
    }

    private static Map<String, Object> ical(String events) {
        return Map.of(
                "zone",
                "Europe/Berlin",
                "ical",
                "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:a\nSUMMARY:Patch\n" + events.replace('|', '\n')
                        + "\nEND:VEVENT\nEND:VCALENDAR\n");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            across midnight; Europe/Berlin; allow: [{days: ['Monday'], from: '22:00', to: '4:00'}];  2027-01-04; 01-04T21:00 01-05T03:00
            a shorter night; Europe/Berlin; allow: [{days: ['sat'], from: '22:00', to: '04:00'}];    2027-03-27; 03-27T21:00 03-28T02:00
            a longer night;  Europe/Berlin; allow: [{days: ['sat'], from: '22:00', to: '04:00'}];    2027-10-30; 10-30T20:00 10-31T03:00
            a skipped time;  Europe/Berlin; allow: [{days: ['sun'], from: '02:30', to: '04:00'}];    2027-03-28; 03-28T01:00 03-28T02:00
            a repeated time; Europe/Berlin; allow: [{days: ['sun'], from: '02:15', to: '02:45'}];    2027-10-31; 10-31T00:15 10-31T00:45
            half an hour;    Asia/Kolkata;  allow: [{from: '22:00', to: '24:00'}];                   2027-01-04; 01-04T16:30 01-04T18:30
            deny wins;       UTC; allow: [{from: '22:00', to: '04:00'}], deny: [{from: '2027-01-01', to: '2027-01-05'}]; 2027-01-02; 01-06T00:00 01-06T04:00
            only denials;    UTC; deny: [{from: '2027-01-01', to: '2027-01-03'}, {from: '2027-01-09'}]; 2027-01-02; 01-04T00:00 01-09T00:00
            """)
    void theFirstWindowIs(String trap, String zone, String fields, String from, String window) {
        assertThat(windows(Json.fields("zone: '" + zone + "', " + fields), from, 1))
                .containsExactly(window);
    }

    @Test
    void theThirdTuesdayWithOneLeftOutAndOneMovedInAWindowsZone() {
        String zone = ";TZID=\"W. Europe Standard Time\":";
        var calendar = ical("DTSTART" + zone + "20260120T220000|DTEND" + zone
                + "20260121T020000|RRULE:FREQ=MONTHLY;UNTIL=20270420T200000Z;BY| DAY=3TU|EXDATE" + zone
                + "20270216T220000"
                + "|BEGIN:VALARM|DURATION:PT5M|END:VALARM|END:VEVENT|BEGIN:VEVENT|UID:a|SUMMARY:Patch|RECURRENCE-ID"
                + zone + "20270316T220000|DTSTART:20270318T100000Z|DURATION:PT1H");

        assertThat(windows(calendar, "2027-01-01", 9))
                .containsExactly("01-19T21:00 01-20T01:00", "03-18T10:00 03-18T11:00", "04-20T20:00 04-21T00:00");
    }

    @Test
    void allDayEventsAreLocalDaysAndSummaryChoosesEvents() {
        var calendar = ical(
                "DTSTART;VALUE=DATE:20270321|RRULE:FREQ=WEEKLY;COUNT=2|END:VEVENT|BEGIN:VEVENT|UID:b|SUMMARY:Party|DTSTART:20270301T100000|DURATION:PT1H");

        assertThat(windows(Json.merged(calendar, Map.of("summary", "Patch")), "2027-01-01", 9))
                .containsExactly("03-20T23:00 03-21T23:00", "03-27T23:00 03-28T22:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '!', textBlock = """
            DTSTART:20270101T000000|DURATION:PT1S|RRULE:FREQ=SECONDLY          # at most once a day
            DTSTART:20270101T000000|DURATION:PT1S|RRULE:FREQ=DAILY;BYSECOND=1,2 # at most once a day
            DTSTART:00010101T000000|DURATION:PT1H|RRULE:FREQ=DAILY             # Move its start
            DTSTART;TZID=Mars:20270101T000000|DURATION:PT1H                    # time zone "Mars" is not known
            DTSTART:20270101T000000|DURATION:PT1H|RRULE:FREQ=DAILY;BYDAY=XX    # cannot be read
            DTSTART:20270101T000000                                            # does not end after its start
            DTSTART:20270231T000000|DURATION:PT1H                              # cannot be read
            no colon here                                                      # not an iCalendar file
            """)
    void whatCannotBeReadIsRefusedWithItsCause(String event, String cause) {
        assertThatThrownBy(() -> windows(ical(event), "2027-01-01", 1))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aTimeWithoutQuotesInYamlIsRefusedWithItsCause() {
        assertThatThrownBy(() ->
                        CalendarDefinition.read(SaltYaml.fields("zone: UTC\nallow:\n  - from: 22:00\n    to: 04:00")))
                .hasMessageContainingAll("allow[0].from", "with the quotes");
    }

    @Test
    void aMovedOccurrenceWithNoTitleBelongsToItsSeries() {
        Map<String, Object> calendar = ical(
                "DTSTART:20270105T220000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY|END:VEVENT|BEGIN:VEVENT|UID:a|RECURRENCE-ID:20270105T220000Z|DTSTART:20270106T220000Z|DURATION:PT1H");
        assertThat(windows(Json.merged(calendar, Map.of("summary", "Patch")), "2027-01-01", 1))
                .containsExactly("01-06T22:00 01-06T23:00");
    }
}
