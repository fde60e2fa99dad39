package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.Text;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a monitor said of a gate.
 *
 * @param value of a query, the series that decided
 * @param alerts the first few that block
 * @param at when the monitor was asked
 * @param warmingUp whether it is unknown only because the monitor has just started
 */
public record GateReading(
        String monitor,
        String question,
        Outcome outcome,
        @Nullable Double value,
        List<String> alerts,
        String text,
        Instant at,
        boolean warmingUp) {
    /** Only a pass lets minions start. */
    public enum Outcome {
        PASS,
        FAIL,
        UNKNOWN
    }

    public boolean passes() {
        return outcome == Outcome.PASS;
    }

    public String sentence() {
        return "The gate " + Text.clip(question, 100) + " on " + monitor
                + switch (outcome) {
                    case PASS -> " passes. ";
                    case FAIL -> " fails. ";
                    case UNKNOWN -> " is unknown. ";
                }
                + text;
    }
}
