package dev.saltbatch.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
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
            */15 2 * * *     | UTC             | 2027-01-02T02:45 | 2027-01-02 02:45
            """)
    void aFiringsDateIsInItsZoneAndHasTheTimeIfADayHasSeveral(String cron, String zone, String at, String date) {
        assertThat(Schedule.read(Map.of("template", "t", "cron", cron, "zone", zone))
                        .dateOf(Instant.parse(at + ":00Z")))
                .isEqualTo(date);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0 0 30 2 *", "0 0 0 * * *", "61 * * * *", "@daily", ""})
    void whatCannotFireIsRefused(String cron) {
        assertThatThrownBy(() -> Schedule.read(Map.of("template", "t", "cron", cron, "zone", "UTC")))
                .hasMessageStartingWith("cron: ");
    }
}
