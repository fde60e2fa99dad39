package dev.saltbatch.api;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.GateReading;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last reading of a gate. For alerts, {@code query} is the matchers. */
@Schema(name = "GateReading")
record GateJson(
        String monitor,
        String query,
        String verdict,
        @Nullable Double value,
        List<String> alerts,
        String text,
        Instant at) {
    static List<GateJson> allOf(List<GateReading> readings) {
        return readings.stream()
                .map(one -> new GateJson(
                        one.monitor(),
                        one.question(),
                        Text.word(one.outcome()),
                        one.value(),
                        one.alerts(),
                        one.text(),
                        one.at()))
                .toList();
    }
}
