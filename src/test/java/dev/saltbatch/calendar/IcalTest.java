package dev.saltbatch.calendar;

import static dev.saltbatch.calendar.CalendarTest.windows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.time.Window;
import dev.saltbatch.lab.Abroad;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.BadRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bar is a line break, and a plus sign between two bars begins another event. The calendar's zone is Berlin's. */
class IcalTest extends Abroad {
    private static final String SATURDAYS = "UID:a|DTSTART:20270109T200000Z|DURATION:PT3H|RRULE:FREQ=WEEKLY;COUNT=3";
    private static final String WHOLE_DAYS = "UID:a|DTSTART;VALUE=DATE:20270109|RRULE:FREQ=WEEKLY;COUNT=2";

    private static Map<String, Object> file(String head, String events) {
        String text = "BEGIN:VCALENDAR|" + head + "|BEGIN:VEVENT|" + events.replace("|+|", "|END:VEVENT|BEGIN:VEVENT|")
                + "|END:VEVENT|END:VCALENDAR|";
        return Map.of("zone", "Europe/Berlin", "ical", text.replace("|", "\r\n"));
    }

    private static List<String> of(String head, String events) {
        return windows(file(head, events), "2027-01-01", 6);
    }

    private static List<String> of(String events) {
        return of("VERSION:2.0", events);
    }

    private static List<String> starts(String events) {
        return of(events).stream().map(window -> window.substring(0, 11)).toList();
    }

    /** As Outlook describes the east of the United States. */
    private static String eastern(String name) {
        return "BEGIN:VTIMEZONE|TZID:" + name
                + "|BEGIN:STANDARD|DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11|END:STANDARD"
                + "|BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT"
                + "|END:VTIMEZONE";
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '#', commentCharacter = '!', textBlock = """
            the week begins on Monday  # 20270109 # FREQ=WEEKLY;INTERVAL=2;BYDAY=SA,SU;COUNT=4          # 01-09 01-10 01-23 01-24
            unless WKST says otherwise # 20270109 # FREQ=WEEKLY;INTERVAL=2;BYDAY=SA,SU;COUNT=4;WKST=SU  # 01-09 01-17 01-23 01-31
            since the last century     # 19970104 # FREQ=WEEKLY;UNTIL=20270110T000000Z                  # 01-02 01-09
            a month's end is its end   # 20270224 # FREQ=WEEKLY;BYMONTH=2,5;BYDAY=WE,SA;COUNT=4         # 02-24 02-27 05-01 05-05
            a day that months lack     # 20270131 # FREQ=MONTHLY;COUNT=3                                # 01-31 03-31 05-31
            the last working day       # 20270129 # FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3 # 01-29 02-26 03-31
            after the second Tuesday   # 20270116 # FREQ=MONTHLY;BYDAY=SA;BYMONTHDAY=12,13,14,15,16,17,18;COUNT=3 # 01-16 02-13 03-13
            a last day counts whole    # 20270109 # freq=daily;until=20270110;                          # 01-09 01-10
            an end before the start    # 20270109 # FREQ=DAILY;UNTIL=20270108T000000Z                   #
            no count beside an end     # 20270109 # FREQ=DAILY;COUNT=-1;UNTIL=20270110                  # 01-09 01-10
            a start beside its rule    # 20270104 # FREQ=WEEKLY;BYDAY=SA;COUNT=2                        # 01-04 01-09 01-16
            twice a day                # 20270109 # FREQ=HOURLY;INTERVAL=12;COUNT=3                     # 01-09 01-10 01-10
            """)
    void aRuleGivesTheseDays(String trap, String first, String rule, String days) {
        assertThat(of("DTSTART:" + first + "T200000Z|DURATION:PT1H|RRULE:" + rule).stream()
                        .map(window -> window.substring(0, 5)))
                .containsExactly(days == null ? new String[0] : days.split(" ", -1));
    }

    @Test
    void theThirdTuesdayWithOneLeftOutAndOneMovedInAWindowsZone() {
        String zone = ";TZID=\"W. Europe Standard Time\":";

        assertThat(of("UID:a|DTSTART" + zone + "20260120T220000|DTEND" + zone
                        + "20260121T020000|RRULE:FREQ=MONTHLY;UNTIL=20270420T200000Z;BY| DAY=3TU|EXDATE" + zone
                        + "20270216T220000|BEGIN:VALARM|DURATION:PT5M|END:VALARM|+|UID:a|RECURRENCE-ID" + zone
                        + "20270316T220000|DTSTART:20270318T100000Z|DURATION:PT1H"))
                .containsExactly("01-19T21:00 01-20T01:00", "03-18T10:00 03-18T11:00", "04-20T20:00 04-21T00:00");
    }

    @Test
    void onlyTheLatestRevisionCounts() {
        String older = SATURDAYS + "|SEQUENCE:9|DTSTAMP:20261202T000000Z";
        String newer = SATURDAYS + "|EXDATE:20270116T200000Z|DTSTAMP:20261203T000000Z|SEQUENCE:";

        assertThat(List.of(
                        starts(older + "|+|" + newer + 10),
                        starts(newer + 10 + "|+|" + older),
                        starts(older + "|+|" + newer + 9)))
                .containsOnly(List.of("01-09T20:00", "01-23T20:00"));
        assertThat(starts(older + "|+|" + older)).hasSize(3);
        assertThat(starts(older + "|+|UID:a|SEQUENCE:10|STATUS:CANCELLED")).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '#', commentCharacter = '!', textBlock = """
            moved                 # |+|UID:a|RECURRENCE-ID:20270116T200000Z|DTSTART:20270117T100000Z|DURATION:PT1H # 01-09T20:00 01-17T10:00 01-23T20:00
            moved twice           # |+|UID:a|SEQUENCE:2|RECURRENCE-ID:20270116T200000Z|DTSTART:20270118T100000Z|DURATION:PT1H|+|UID:a|SEQUENCE:1|RECURRENCE-ID;TZID=Europe/Berlin:20270116T210000|DTSTART:20270117T100000Z|DURATION:PT1H # 01-09T20:00 01-18T10:00 01-23T20:00
            moved, then deleted   # |EXDATE:20270116T200000Z|+|UID:a|RECURRENCE-ID:20270116T200000Z|DTSTART:20270117T100000Z|DURATION:PT1H # 01-09T20:00 01-23T20:00
            moved with its rule   # |+|UID:a|RECURRENCE-ID:20270116T200000Z|DTSTART:20270117T100000Z|DURATION:PT1H|RRULE:FREQ=DAILY # 01-09T20:00 01-17T10:00 01-23T20:00
            moved before a change # |SEQUENCE:2|+|UID:a|SEQUENCE:1|RECURRENCE-ID:20270130T200000Z|DTSTART:20270131T100000Z|DURATION:PT1H # 01-09T20:00 01-16T20:00 01-23T20:00
            cancelled             # |+|UID:a|RECURRENCE-ID:20270116T200000Z|STATUS:Cancelled                       # 01-09T20:00 01-23T20:00
            cancelled from then   # |+|UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270116T200000Z|STATUS:CANCELLED   # 01-09T20:00
            left out by its date  # |EXDATE;VALUE=DATE:20270116,20270123,                                          # 01-09T20:00
            left out, with spaces # |EXDATE; TZID =Japan:20270117T050000                                           # 01-09T20:00 01-23T20:00
            left out at midnight  # |EXDATE;TZID=Etc/GMT-4:20270117T000000|EXDATE:20270112T000000Z                 # 01-09T20:00 01-23T20:00
            beside a reminder     # |+|UID:b|DTSTART:20270105T090000Z|DTEND:20270105T090000Z|+|DTSTART:20270106T090000Z # 01-09T20:00 01-16T20:00 01-23T20:00
            """)
    void anOccurrenceIs(String what, String more, String times) {
        assertThat(starts(SATURDAYS + more)).containsExactly(times.split(" ", -1));
    }

    @Test
    void aCancelledSeriesTakesItsMovedOccurrencesAlongAndSoDoesAMessageThatCancels() {
        String moved = "|+|UID:a|RECURRENCE-ID:20270116T200000Z|DTSTART:20270117T100000Z|DURATION:PT1H";

        assertThat(of(SATURDAYS + "|STATUS:CANCELLED" + moved)).isEmpty();
        assertThat(of("METHOD:CANCEL", SATURDAYS + moved)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"COUNTER", "DECLINECOUNTER"})
    void aProposedTimeIsRefused(String method) {
        assertThatThrownBy(() -> of("METHOD:" + method, SATURDAYS)).hasMessageContaining("about a proposed time");
    }

    @Test
    void aChangeFromOneOccurrenceOnMovesTheLaterOnesByTheWallClock() {
        String series = "UID:a|DTSTART;TZID=Europe/Berlin:20270313T200000|DURATION:PT3H|RRULE:FREQ=WEEKLY;COUNT=5";

        assertThat(of(series
                        + "|+|UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270320T190000Z|DTSTART:20270321T210000Z|DURATION:PT1H"
                        + "|+|UID:a|RECURRENCE-ID:20270403T180000Z|DTSTART:20270402T100000Z|DURATION:PT2H"))
                .containsExactly(
                        "03-13T19:00 03-13T22:00",
                        "03-21T21:00 03-21T22:00",
                        "03-28T20:00 03-28T21:00",
                        "04-02T10:00 04-02T12:00",
                        "04-11T20:00 04-11T21:00");
    }

    @Test
    void aPeriodHasItsOwnLength() {
        assertThat(of("DTSTART:20270109T200000Z|DTEND:20270109T230000Z|RDATE:20270111T200000Z"
                        + "|RDATE;VALUE=PERIOD:20270109T200000Z/PT1H,20270120T200000Z/20270120T220000Z"))
                .containsExactly("01-09T20:00 01-09T21:00", "01-11T20:00 01-11T23:00", "01-20T20:00 01-20T22:00");
    }

    @ParameterizedTest
    @CsvSource({
        ";VALUE=DATE:20270116",
        ";TZID=Eastern Standard Time:20270116T000000",
        ";TZID=Asia/Tokyo:20270116T000000",
        ":20270116T000000",
        ":20270116T000000Z",
        ":20270115T230000Z"
    })
    void aWholeDayIsMovedHoweverItIsNamed(String id) {
        assertThat(of(WHOLE_DAYS + "|+|UID:a|RECURRENCE-ID" + id + "|DTSTART;VALUE=DATE:20270123"))
                .containsExactly("01-08T23:00 01-09T23:00", "01-22T23:00 01-23T23:00");
    }

    @ParameterizedTest
    @CsvSource({"20270116, 2", "20270116T050000Z, 2", "20270115T230000Z, 1", "20270115T225959Z, 1"})
    void aSeriesOfWholeDaysEndsOnTheDayThatItsEndNames(String until, int days) {
        assertThat(of(WHOLE_DAYS.replace("COUNT=2", "UNTIL=" + until))).hasSize(days);
    }

    @ParameterizedTest
    @CsvSource({"20270116T000000Z, 2", "20270116T045959Z, 1", "20270116T050000Z, 2"})
    void soItDoesInTheWest(String until, int days) {
        var calendar = file("", WHOLE_DAYS.replace("COUNT=2", "UNTIL=" + until));

        assertThat(windows(Json.merged(calendar, Map.of("zone", "America/New_York")), "2027-01-01", 9))
                .hasSize(days);
    }

    @Test
    void aMidnightInUtcMeansTheDayOfTheFilesZoneAndIsRefusedWithoutOne() {
        String event = WHOLE_DAYS + "|EXDATE:20270115T150000Z";

        assertThat(of("X-WR-TIMEZONE:Asia/Tokyo", event)).containsExactly("01-08T23:00 01-09T23:00");
        assertThatThrownBy(() -> of(event)).hasMessageContaining("could mean 2027-01-15, or the day that begins");
    }

    @Test
    void aNearMissInThePastDoesNoHarmAndOneFarAheadNeverClosesTheCalendar() {
        var calendar = CalendarDefinition.read(file(
                "",
                "DTSTART:20200104T200000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY|EXDATE:20200111T190000Z,20300105T190000Z"));
        calendar.checkNew(Instant.parse("2027-01-01T00:00:00Z"));

        assertThat(Stream.of("2020-01-11", "2030-01-05")).allSatisfy(day -> {
            Instant start = Instant.parse(day + "T20:00:00Z");
            assertThat(calendar.hoursFrom(start).from(start).findFirst())
                    .contains(new Window(start, start.plusSeconds(3600)));
        });
    }

    @Test
    void aThousandInvitationsMayEachDescribeTheirZone() {
        Object invitation = file(eastern("Ours"), "DTSTART;TZID=Ours:20270109T120000|DURATION:PT1H")
                .get("ical");

        assertThat(windows(Map.of("zone", "UTC", "ical", invitation.toString().repeat(1000)), "2027-01-01", 9))
                .containsExactly("01-09T17:00 01-09T18:00");
    }

    @Test
    void daysFollowTheWallClockAndHoursAreExact() {
        assertThat(of("DTSTART;VALUE=DATE:20270321|RRULE:FREQ=WEEKLY;COUNT=2"))
                .containsExactly("03-20T23:00 03-21T23:00", "03-27T23:00 03-28T22:00");
        assertThat(of("DTSTART:20270327T120000|DURATION:P1DT1H")).containsExactly("03-27T11:00 03-28T11:00");
        assertThat(of("DTSTART:20270327T120000|DURATION:PT25H")).containsExactly("03-27T11:00 03-28T12:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '!', textBlock = """
            (UTC-05:00) Eastern Time (US & Canada) # "(UTC-05:00) Eastern Time (US & Canada)"
            (UTC-05:00) Eastern Time (US & Canada) # (UTC-05:00) Eastern Time (US & Canada)
            Toronto\\, Ottawa                      # "Toronto, Ottawa"
            tzone://Microsoft/Custom               # "tzone://Microsoft/Custom"
            GMT                                    # GMT
            """)
    void aZoneThatOnlyTheFileExplainsFollowsItsSummerTime(String described, String used) {
        assertThat(of(
                        eastern(described),
                        "DTSTART;TZID=" + used + ":20270313T120000|DURATION:PT1H|RRULE:FREQ=DAILY;COUNT=2"))
                .containsExactly("03-13T17:00 03-13T18:00", "03-14T16:00 03-14T17:00");
    }

    /** Each is described wrongly in the file. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '!', textBlock = """
            US Eastern Standard Time          # 17:00 # 16:00
            Central America Standard Time     # 18:00 # 18:00
            Central Standard Time (Mexico)    # 18:00 # 18:00
            Turkey Standard Time              # 09:00 # 09:00
            Russia Time Zone 3                # 08:00 # 08:00
            UTC-11                            # 23:00 # 23:00
            europe/lisbon                     # 12:00 # 11:00
            /example.org/2020_1/America/Argentina/Salta # 15:00 # 15:00
            """)
    void aNameOfOnePlaceGoesByTodaysRules(String name, String winter, String summer) {
        assertThat(of(eastern(name), "DTSTART;TZID=" + name + ":20270109T120000|DURATION:PT1H|RDATE:20270709T120000"))
                .extracting(window -> window.substring(6, 11))
                .containsExactly(winter, summer);
    }

    @Test
    void aTimeWithoutAZoneIsInTheFilesOwnOrElseInTheCalendars() {
        String event = "DTSTART:20270109T120000|DURATION:PT1H";

        assertThat(of("X-WR-TIMEZONE:Asia/Tokyo", event)).containsExactly("01-09T03:00 01-09T04:00");
        assertThat(of(event)).containsExactly("01-09T11:00 01-09T12:00");
    }

    @Test
    void aDateIsInTheCalendarsZoneUnlessItsEventNamesAnother() {
        assertThat(of("X-WR-TIMEZONE:Asia/Tokyo", "DTSTART:20270109")).containsExactly("01-08T23:00 01-09T23:00");
        assertThat(of("DTSTART;TZID=Japan;VALUE=DATE:20270109")).containsExactly("01-08T15:00 01-09T15:00");
        assertThat(of("DTSTART:20270109|DTEND:20270109T060000Z")).containsExactly("01-09T00:00 01-09T06:00");
        assertThat(of("DTSTART:20270109T200000Z|DTEND:20270110")).containsExactly("01-09T20:00 01-10T00:00");
    }

    @Test
    void summaryChoosesEventsAndAFaultInTheOthersDoesNoHarm() {
        var calendar = file(
                "",
                "SUMMARY:Patch\\, reboot|" + SATURDAYS
                        + "|+|UID:a|RECURRENCE-ID:20270109T200000Z|DTSTART:20270110T200000Z|DURATION:PT1H"
                        + "|+|UID:a|SUMMARY:Not this week|RECURRENCE-ID:20270116T200000Z|DTSTART:20270116T200000Z|DURATION:PT3H"
                        + "|+|UID:b|SUMMARY:Party|DTSTART;TZID=Mars:20270301T100000|DURATION:PT1H");

        assertThat(windows(Json.merged(calendar, Map.of("summary", "Patch, reboot")), "2027-01-01", 9))
                .containsExactly("01-10T20:00 01-10T21:00", "01-23T20:00 01-23T23:00");
        assertThatThrownBy(() -> windows(Json.merged(calendar, Map.of("summary", "Patch")), "2027-01-01", 9))
                .hasMessageContainingAll("no event has that title", "\"Party\"");
    }

    @Test
    void faultsThatCannotChangeATimeArePassedOver() {
        var calendar = file(
                "BEGIN:VTODO|END:VTOOD",
                "ORGANIZER;CN=Doe; O\"Neil:mailto:a@example.com|DESCRIPTION:one line|and another|" + SATURDAYS);
        String text = "\uFEFF" + calendar.get("ical") + "<!-- cached -->\n"
                + file("", "DTSTART:20270201T100000Z|DURATION:PT1H").get("ical");

        assertThat(windows(Map.of("zone", "UTC", "ical", text), "2027-01-01", 9))
                .hasSize(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', commentCharacter = '!', textBlock = """
            RRULE:FREQ=SECONDLY                        # line 7: the RRULE cannot be followed: it must repeat hourly
            RRULE:FREQ=DAILY;BYSECOND=1,2              # at most once an hour
            RRULE:FREQ=DAILY;FREQ=SECONDLY             # "FREQ" is given twice
            RRULE:FREQ=DAILY;BYDAY=XX                  # cannot be followed
            RRULE:FREQ=WEEKLY;BYDAY=1MO                # cannot be followed
            RRULE:FREQ=DAILY;UNTL=20270201             # cannot be followed
            EXRULE:FREQ=DAILY                          # EXRULE has been withdrawn
            RRULE:FREQ=DAILY;COUNT=0                   # COUNT must be a whole number
            RRULE:FREQ=YEARLY;BYMONTHDAY=9             # Add BYMONTH
            RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30  # never come
            RRULE:FREQ=YEARLY;RSCALE=CHINESE           # only the Gregorian calendar
            RRULE:FREQ=WEEKLY;BY|DAY=MO                # line 8: "DAY=MO" is no property
            EXDATE 20270116T200000Z                    # EXDATE has no colon
            EXDATE;TZID=Mars:20270116T200000           # the event "Patch" cannot be read, line 7: the time zone "Mars" is not known
            EXDATE:20270231T200000Z                    # "20270231T200000Z" in EXDATE is no date or time
            DTEND:20270109T190000Z                     # DTEND ends the event before its start
            DTSTART:20270110T200000Z                   # DTSTART has another value in line 5
            RDATE;VALUE=PERIOD:20270120T200000Z/-PT1H  # is no length
            DTEND:TZID=Japan:20270110T200000           # line 7: "DTEND:TZID=Japan:20270110T200000" cannot be read
            DTEND;VALUE=DATE-TIME,TZID=Japan:20270110T200000 # cannot be read. It is written DTEND;
            EXDATE:20270109T200000Z| EXDATE:20270116T200000Z # a line that begins with a space continues
            EXDATE;TZID=Japan:20270109T200000| EXDATE:20270116T200000Z # a line that begins with a space continues
            RRULE:FREQ=WEEKLY;COUNT=1| RRULE:FREQ=DAILY # a line that begins with a space continues
            END:VEVENT|EXDATE:20270109|BEGIN:VEVENT    # line 8: EXDATE stands outside
            RRULE:FREQ=WEEKLY|EXDATE:20270116T000000Z  # line 8: EXDATE names 2027-01-16, but not the time
            RRULE:FREQ=WEEKLY|UID:a|+|UID:a|RECURRENCE-ID;TZID=Europe/Berlin:20270116T000000|STATUS:CANCELLED # RECURRENCE-ID names 2027-01-16
            RRULE:FREQ=WEEKLY|UID:a|+|UID:a|RECURRENCE-ID:20270116T190000Z|STATUS:CANCELLED # RECURRENCE-ID names 2027-01-16
            RRULE:FREQ=WEEKLY|UID:a|+|UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270115T180000Z|DTSTART:20270116T080000Z # begins at one that its series does not have
            BEGIN:VEVENT                               # line 3: this VEVENT has no END before line 7
            BEGIN:VALARM|END:VEVENT                    # this VALARM has no END
            UID:a|+|UID:a|DTSTART:20270110T200000Z     # neither is newer
            UID:a|+|UID:a|RECURRENCE-ID;RANGE=THISANDPRIOR:20270109T200000Z # "THISANDPRIOR" is not in the standard
            """)
    void whatIsBrokenOrAmbiguousIsRefusedWithItsCause(String lines, String cause) {
        assertThatThrownBy(() -> of("SUMMARY:Patch|DTSTART:20270109T200000Z|DURATION:PT1H|" + lines))
                .isInstanceOf(BadRequest.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aFileThatIsCutOffOrIsNoneIsRefusedAndOneWithoutEventsIsClosed() {
        assertThatThrownBy(() -> windows(Map.of("zone", "UTC", "ical", "BEGIN:VCALENDAR\n"), "2027-01-01", 1))
                .hasMessageContaining("cut off");
        assertThatThrownBy(() -> windows(Map.of("zone", "UTC", "ical", "patch.ics"), "2027-01-01", 1))
                .hasMessageContaining("not an iCalendar file");
        assertThat(windows(Map.of("zone", "UTC", "ical", "BEGIN:VCALENDAR\nEND:VCALENDAR"), "2027-01-01", 1))
                .isEmpty();
    }

    @Test
    void tenYearsOfATeamsCalendarAreWithinTheLimits() {
        String events = IntStream.range(0, 3650)
                .mapToObj(day -> "UID:" + day + "|DTSTART:"
                        + LocalDate.of(2017, 1, 1).plusDays(day).format(DateTimeFormatter.BASIC_ISO_DATE)
                        + "T100000Z|DURATION:PT1H|DESCRIPTION:" + "agenda ".repeat(250)
                        + (day % 7 == 0 ? "|RRULE:FREQ=WEEKLY" : ""))
                .collect(Collectors.joining("|+|"));

        assertThat(starts(events)).startsWith("01-03T10:00", "01-10T10:00");
    }

    @Test
    void whatIsBeyondTheLimitsIsRefused() {
        assertThatThrownBy(() -> of("DESCRIPTION:" + "x".repeat(8 << 20))).hasMessageContaining("8 MiB");
        assertThatThrownBy(() -> of("BEGIN:X|".repeat(20_000))).hasMessageContaining("nested deeper");
        assertThatThrownBy(() -> of("DTSTART:20270101T000000Z|DURATION:PT1M" + "|RRULE:FREQ=HOURLY".repeat(20)))
                .hasMessageContaining("more than 100000 occurrences");
        assertThatThrownBy(() -> of("DTSTART:00010101T000000Z|DURATION:PT1M|RRULE:FREQ=HOURLY;BYHOUR=3"))
                .hasMessageContaining("since too long ago");
    }
}
