package dev.saltbatch.api;

import dev.saltbatch.api.csv.Csv;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Results as CSV. */
final class ResultsCsv {
    private static final List<String> COLUMNS =
            List.of("id", "state", "reason_code", "reason", "retcode", "started_at", "finished_at", "return", "run_on");
    static final ResultsCsv OF_STEP = new ResultsCsv(COLUMNS);
    static final ResultsCsv OF_BATCH = new ResultsCsv(COLUMNS.subList(0, COLUMNS.indexOf("run_on")));

    private final Csv csv;

    private ResultsCsv(List<String> columns) {
        this.csv = new Csv(columns);
    }

    String header() {
        return csv.header();
    }

    String line(MinionJson.Result result) {
        MinionJson minion = result.minion();
        return csv.line(
                minion.id(),
                minion.state(),
                minion.reasonCode(),
                minion.reason(),
                minion.retcode(),
                minion.startedAt(),
                minion.finishedAt(),
                returned(result.returned()),
                result.runOn());
    }

    private static @Nullable Object returned(@Nullable String json) {
        JsonNode value = json == null ? null : JsonMapper.shared().readTree(json);
        if (value == null || value.isNull()) {
            return null;
        }
        return value.isNumber() ? value.numberValue() : value.isString() ? value.stringValue() : value;
    }
}
