package dev.saltbatch.batch.spec;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A question for a monitor: a Prometheus query with its bounds or, with no {@code query}, matchers for Alertmanager's alerts.
 *
 * @param empty whether any series at all fails it
 * @param needsWholeAnswer whether an answer that may be incomplete is unknown; false under {@link BatchSpec#FIRST_RULES}
 */
public record Gate(
        String monitor,
        @Nullable String query,
        @Nullable Double min,
        @Nullable Double max,
        boolean passesWithoutData,
        List<LabelMatcher> matchers,
        boolean empty,
        boolean needsWholeAnswer) {
    public String question() {
        return query != null
                ? query
                : matchers.stream().map(LabelMatcher::toString).collect(Collectors.joining(", ", "{", "}"));
    }
}
