package dev.saltbatch.api.csv;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.server.ServerWebExchange;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;
import tools.jackson.dataformat.csv.CsvWriteFeature;

/** Rows as CSV, in which what users and minions wrote stays text in a spreadsheet. */
public final class Csv {
    public static final MediaType TYPE = MediaType.parseMediaType("text/csv;charset=UTF-8");

    /** Control characters may be stripped on the way to a spreadsheet, and uncover a formula. */
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@＝＋－＠\\p{Cc}\\p{Cf}]");

    private final List<String> columns;
    private final ObjectWriter writer;

    public Csv(List<String> columns) {
        this.columns = columns;
        this.writer = CsvMapper.builder()
                .enable(CsvWriteFeature.ALWAYS_QUOTE_STRINGS)
                .build()
                .writer(CsvSchema.builder()
                        .addColumns(this.columns, CsvSchema.ColumnType.STRING)
                        .build()
                        .withLineSeparator("\r\n"));
    }

    public static boolean isAskedFor(ServerWebExchange exchange) {
        return exchange.getRequest().getHeaders().getAccept().stream().anyMatch(TYPE::equalsTypeAndSubtype);
    }

    public String header() {
        return String.join(",", columns) + "\r\n";
    }

    /** One cell for each column, and any further are left out. All but numbers are written as text. */
    public String line(@Nullable Object... cells) {
        var row = new LinkedHashMap<String, @Nullable Object>(); // by name, because a null in a list would get no cell
        IntStream.range(0, columns.size()).forEach(place -> row.put(columns.get(place), cell(cells[place])));
        return writer.writeValueAsString(row);
    }

    /** A spreadsheet runs a cell that begins like a formula. An apostrophe makes it text. */
    private static @Nullable Object cell(@Nullable Object value) {
        return value == null || value instanceof Number
                ? value
                : (FORMULA.matcher(value.toString()).lookingAt() ? "'" : "") + value;
    }
}
