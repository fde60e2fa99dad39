package dev.saltbatch.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.lab.Abroad;
import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest extends Abroad {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
      a skipped time     | 30 2 * * *    | Europe/Berlin | 2027-03-27T12:00 | 03-28T01:00 03-29T00:30
      several skipped    | */20 2 * * *  | Europe/Berlin | 2027-03-27T12:00 | 03-28T01:00 03-29T00:00
      a repeated time    | 30 2 * * *    | Europe/Berlin | 2027-10-30T12:00 | 10-31T00:30 11-01T01:30
      in the repeat      | 30 2 * * *    | Europe/Berlin | 2027-10-31T01:10 | 11-01T01:30 11-02T01:30
      either kind of day | 0 0 13 * fri  | UTC           | 2027-01-09T00:00 | 01-13T00:00 01-15T00:00
      Sunday is 0        | 0 0 * * 0     | Asia/Kolkata  | 2027-01-01T00:00 | 01-02T18:30 01-09T18:30
      a step of weekdays | 0 0 * * */2   | UTC           | 2027-01-02T12:00 | 01-03T00:00 01-05T00:00
      """)
    void itFiresAsCronDoes(String what, String cron, String zone, String from, String times) {
        assertThat(Schedule.read(Map.of("template", "t", "cron", cron, "zone", zone))
                        .next(Instant.parse(from + ":00Z"), 2))
                .extracting(time -> time.toString().substring(5, 16))
                .containsExactly(times.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *       | Asia/Tokyo      | 2027-01-02T17:30 | 2027-01-03
            30 22 * * mon,tue | America/Chicago | 2027-01-05T04:30 | 2027-01-04
            30 2,14 * * *    | Asia/Tokyo      | 2027-01-02T17:30 | 2027-01-03 02:30
            @daily           | UTC             | 2027-01-02T00:00 | 2027-01-02
            */15 2 * * *     | UTC             | 2027-01-02T02:45 | 2027-01-02 02:45
            """)
    void aFiringsDateIsInItsZoneAndHasTheTimeIfADayHasSeveral(String cron, String zone, String at, String date) {
        assertThat(Schedule.read(Map.of("template", "t", "cron", cron, "zone", zone))
                        .dateOf(Instant.parse(at + ":00Z")))
                .isEqualTo(date);
    }

    @Test
    void eachLineOfTheManualFiresWhenItSays() {
        var rows = Pattern.compile("(?m)^\\| `(.+?)` \\|.*\\| (2027-\\S+) (\\S+) \\|$")
                .matcher(Scratch.read(Path.of("docs/reference/definitions.md")))
                .results()
                .toList();

        assertThat(rows)
                .hasSize(8)
                .allSatisfy(row -> assertThat(
                                Schedule.read(Map.of("template", "t", "cron", row.group(1), "zone", "UTC"))
                                        .next(Instant.parse("2027-01-01T00:00:00Z"), 1))
                        .containsExactly(Instant.parse(row.group(2) + "T" + row.group(3) + ":00Z")));
    }

    /** From the noon of Friday, 1 January 2027. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @daily                  | 01-02T00:00 01-03T00:00 01-04T00:00
            @Weekly                 | 01-03T00:00 01-10T00:00 01-17T00:00
            @hourly                 | 01-01T13:00 01-01T14:00 01-01T15:00
            @monthly                | 02-01T00:00 03-01T00:00 04-01T00:00
            00  08 * * Friday # why | 01-08T08:00 01-15T08:00 01-22T08:00
            0 0 * * sun-sun         | 01-03T00:00 01-10T00:00 01-17T00:00
            0 0 * * 6-7             | 01-02T00:00 01-03T00:00 01-09T00:00
            0 0 * * sat-mon         | 01-02T00:00 01-03T00:00 01-04T00:00
            0 0 * * sun-thu/2       | 01-03T00:00 01-05T00:00 01-07T00:00
            0 23-1 * * *            | 01-01T23:00 01-02T00:00 01-02T01:00
            */90 3/12 ? * *         | 01-01T15:00 01-02T03:00 01-02T15:00
            0 0 */10 * mon          | 01-11T00:00 02-01T00:00 03-01T00:00
            0 0 1 november-feb *    | 02-01T00:00 11-01T00:00 12-01T00:00
            0 22 * * tue#2          | 01-12T22:00 02-09T22:00 03-09T22:00
            0 22 * * sun#5          | 01-31T22:00 05-30T22:00 08-29T22:00
            0 22 * * sat#1,sat#3    | 01-02T22:00 01-16T22:00 02-06T22:00
            0 22 L * *              | 01-31T22:00 02-28T22:00 03-31T22:00
            0 22 L-1 * *            | 01-30T22:00 02-27T22:00 03-30T22:00
            0 22 L-28 * *           | 01-03T22:00 03-03T22:00 04-02T22:00
            0 22 01W 5-8 *          | 05-03T22:00 06-01T22:00 07-01T22:00
            0 22 31W * *            | 01-29T22:00 03-31T22:00 05-31T22:00
            0 22 * * 2#02           | 01-12T22:00 02-09T22:00 03-09T22:00
            0 22 * * friL           | 01-29T22:00 02-26T22:00 03-26T22:00
            0 22 LW * *             | 01-29T22:00 02-26T22:00 03-31T22:00
            """)
    void itTakesWhatCronTakes(String cron, String times) {
        assertThat(Schedule.read(Map.of("template", "t", "cron", cron, "zone", "utc"))
                        .next(Instant.parse("2027-01-01T12:00:00Z"), 3))
                .extracting(time -> time.toString().substring(5, 16))
                .containsExactly(times.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 30 2 *                 | that day never comes
            0 0 0 * * *                | more than the five fields
            0 2 * * * /bin/x hunter2   | more than the five fields
            @daily /bin/x hunter2      | more than the five fields
            0 0 L-30 2 *               | that day never comes
            0 22 * * tue #2            | more than the five fields
            61 * * * *                 | "61" cannot be read as the minute
            0 0 * * 8                  | "8" cannot be read as the day of the week
            */0 * * * *                | cannot be read as the minute
            0 0 0 * *                  | cannot be read as the day of the month
            H 2 * * *                  | leaves the minute to chance
            TZ=UTC 0 2 * * *           | Give that in zone
            @reboot                    | @reboot is no time
            @fortnightly               | Give minute, hour
            ''                         | Give minute, hour
            """)
    void whatCannotFireIsRefusedWithItsCause(String cron, String cause) {
        assertThatThrownBy(() -> Schedule.read(Map.of("template", "t", "cron", cron, "zone", "UTC")))
                .hasMessageStartingWith("cron: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }
}
