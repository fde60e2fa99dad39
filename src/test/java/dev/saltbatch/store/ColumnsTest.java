package dev.saltbatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.store.sql.Columns;
import dev.saltbatch.store.sql.Rows;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class ColumnsTest {
    @Test
    void timesArriveToTheNearestMicrosecond() {
        var columns = new Columns<>(List.of(
                        "2027-03-28T01:00:00.123456499Z",
                        "",
                        "2199-12-31T23:59:59.999999500Z",
                        "1969-12-31T23:59:59.000001Z"))
                .add("at::timestamptz", text -> text.isEmpty() ? null : Instant.parse(text));

        List<String> read = columns.statement(TestDatabase.create().jdbc(), ":rows")
                .query((row, number) -> Objects.toString(Rows.time(row, "at"), ""))
                .list();

        assertThat(read)
                .containsExactly(
                        "2027-03-28T01:00:00.123456Z", "", "2200-01-01T00:00:00Z", "1969-12-31T23:59:59.000001Z");
    }
}
