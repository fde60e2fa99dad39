package dev.saltbatch.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Abroad;
import dev.saltbatch.lab.Json;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.YamlDocument;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarTest extends Abroad {
    /** In UTC, and without the year 2027. */
    static List<String> windows(Map<String, ?> definition, String from, int count) {
        Instant start = Instant.parse(from + "T00:00:00Z");
        CalendarDefinition calendar = CalendarDefinition.read(definition);
        calendar.checkNew(start);
        return calendar.hoursFrom(start)
                .from(start)
                .limit(count)
                .map(window -> (window.start() + " " + window.end())
                        .replace(":00Z", "")
                        .replace("2027-", ""))
                .toList();
    }

    private static Map<String, Object> typed(String lines) {
        return YamlDocument.only(lines.replace('|', '\n')).fields(FileSchemas.shape("calendar"));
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
            no denials;      utc; allow: [{from: '01:00', to: '02:00'}], deny: [];                   2027-01-04; 01-04T01:00 01-04T02:00
            capitals;        ASIA/RIYADH;   allow: [{from: '22:00', to: '23:00'}];                   2027-01-04; 01-04T19:00 01-04T20:00
            small letters;   america/new york; allow: [{from: '10:00', to: '11:00'}];                2027-01-04; 01-04T15:00 01-04T16:00
            Windows' name;   India Standard Time; allow: [{from: '10:00', to: '11:00'}];             2027-01-04; 01-04T04:30 01-04T05:30
            """)
    void theFirstWindowIs(String trap, String zone, String fields, String from, String window) {
        assertThat(windows(Json.fields("zone: '" + zone + "', " + fields), from, 1))
                .containsExactly(window);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            22:00,      4:00,     01-04T22:00 01-05T04:00
            22:00:00,   24:00,    01-04T22:00 01-05T00:00
            10pm,       4am,      01-04T22:00 01-05T04:00
            10:30 P.M., 04:00,    01-04T22:30 01-05T04:00
            12am,       12:15pm,  01-04T00:00 01-04T12:15
            noon,       Midnight, 01-04T12:00 01-05T00:00
            noon,       01:00,    01-04T12:00 01-05T01:00
            9:00,       noon,     01-04T09:00 01-04T12:00
            """)
    void aTimeOfDayIsWhatWasTyped(String from, String to, String window) {
        var calendar = typed("zone: UTC|allow:|- days: mon|  from: " + from + "|  to: " + to);

        assertThat(windows(calendar, "2027-01-04", 1)).containsExactly(window);
    }

    /** The 4th is a Monday. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            mon-fri;            04 05 06 07 08
            Monday to Friday;   04 05 06 07 08
            weekdays;           04 05 06 07 08
            Fri – Mon;          04 08 09 10
            sat, sun;           09 10
            [tues, thurs-FRI];  05 07 08
            Mo We Saturdays;    04 06 09
            """)
    void daysAreListedOrGivenAsRanges(String days, String dates) {
        var calendar = typed("zone: UTC|allow:|- from: 1:00|  to: 2:00|  days: " + days);

        assertThat(windows(calendar, "2027-01-04", 7).stream()
                        .map(window -> window.substring(3, 5))
                        .filter(date -> date.compareTo("11") < 0))
                .containsExactly(dates.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', commentCharacter = '!', textBlock = """
            allow:|#  - {from: 22:00, to: 04:00};           allow: is empty
            allow: [];                                      allow: the list is empty
            allow:|- from: 22:00|  to: 04:00|  days:;       allow[0].days: is empty
            allow: [{from: 22:00, to: 04:00, days: ' '}];   allow[0].days: is empty
            allow: [{from: 22:00, to: 04:00, days: []}];    allow[0].days: the list is empty
            allow:|-|#  from: 22:00;                        allow: give a list
            deny:;                                          deny: is empty
            deny:|- from: 2027-01-01|  to:;                 deny[0].to: is empty
            ical:;                                          ical: is empty
            ical: x|summary: "";                            summary: is empty
            allow: [{from: 9am, to: 5:00}];                 allow[0].to: "5:00" could be before or after noon
            allow: [{from: noon, to: 1:00}];                allow[0].to: "1:00" could be before or after noon
            allow: [{from: 22, to: 4}];                     allow[0].from: "22" is no time of day
            allow: [{days: tue, from: 24:00, to: 2:00}];    allow[0].from: 24:00 is the end of a day
            allow: [{from: 13pm, to: 4am}];                 allow[0].from: "13pm" is no time of day
            allow: [{from: 0am, to: 4am}];                  allow[0].from: "0am" is no time of day
            allow: [{from: 22:00, to: 24:30}];              allow[0].to: "24:30" is no time of day
            allow: [{from: 1:00, to: 2:00, days: 1-5}];     allow[0].days: "1-5" is no day
            allow: [{from: 1:00, to: 2:00, days: mon-}];    allow[0].days: "mon-" is no day
            allow: [{from: 1:00, to: 2:00, days: t}];       allow[0].days: "t" is no day
            """)
    void whatIsEmptyOrUnclearIsRefused(String lines, String message) {
        assertThatThrownBy(() -> CalendarDefinition.read(typed("zone: UTC|" + lines)))
                .isInstanceOf(BadRequest.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void aTimeThatAnotherReaderOfYamlHasMadeANumberIsRefusedWithItsCause() {
        assertThatThrownBy(
                        () -> CalendarDefinition.read(Json.fields("zone: 'UTC', allow: [{from: 1320, to: '04:00'}]")))
                .hasMessageContainingAll("allow[0].from", "with the quotes");
    }
}
