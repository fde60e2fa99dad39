package dev.saltbatch.api;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;
import tools.jackson.dataformat.csv.CsvWriteFeature;

/** Results as CSV, in which what minions wrote stays text in a spreadsheet. */
final class ResultsCsv {
    private static final List<String> COLUMNS =
            List.of("id", "state", "reason_code", "reason", "retcode", "started_at", "finished_at", "return", "run_on");
    static final ResultsCsv OF_STEP = new ResultsCsv(COLUMNS);
    static final ResultsCsv OF_BATCH = new ResultsCsv(COLUMNS.subList(0, COLUMNS.indexOf("run_on")));

    /** Control characters may be stripped on the way to a spreadsheet, and uncover a formula. */
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@＝＋－＠\\p{Cc}\\p{Cf}]");

    private final List<String> columns;
    private final ObjectWriter writer;

    private ResultsCsv(List<String> columns) {
        this.columns = columns;
        this.writer = CsvMapper.builder()
                .enable(CsvWriteFeature.ALWAYS_QUOTE_STRINGS)
                .build()
                .writer(CsvSchema.builder()
                        .addColumns(columns, CsvSchema.ColumnType.STRING)
                        .build()
                        .withLineSeparator("\r\n"));
    }

    String header() {
        return String.join(",", columns) + "\r\n";
    }

    String line(MinionJson.Result result) {
        MinionJson minion = result.minion();
        List<?> cells = Arrays.asList(
                text(minion.id()),
                minion.state(),
                minion.reasonCode(),
                text(minion.reason()),
                minion.retcode(),
                text(minion.startedAt()),
                text(minion.finishedAt()),
                returned(result.returned()),
                text(result.runOn()));
        var row = new LinkedHashMap<String, @Nullable Object>(); // by name, because a null in a list would get no cell
        IntStream.range(0, columns.size()).forEach(place -> row.put(columns.get(place), cells.get(place)));
        return writer.writeValueAsString(row);
    }

    private static @Nullable Object returned(@Nullable String json) {
        JsonNode value = json == null ? null : JsonMapper.shared().readTree(json);
        if (value == null || value.isNull()) {
            return null;
        }
        return value.isNumber() ? value.numberValue() : text(value.isString() ? value.stringValue() : value);
    }

    /** A spreadsheet runs a cell that begins like a formula. An apostrophe makes it text. */
    private static @Nullable String text(@Nullable Object value) {
        return value == null ? null : (FORMULA.matcher(value.toString()).lookingAt() ? "'" : "") + value;
    }
}
