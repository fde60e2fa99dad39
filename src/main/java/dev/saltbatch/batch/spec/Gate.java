package dev.saltbatch.batch.spec;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A question for a monitor: a Prometheus query with its bounds or, with no {@code query}, matchers for Alertmanager's alerts. */
public record Gate(
        String monitor,
        @Nullable String query,
        @Nullable Double min,
        @Nullable Double max,
        boolean passesWithoutData,
        List<LabelMatcher> matchers) {
    public String question() {
        return query != null
                ? query
                : matchers.stream().map(LabelMatcher::toString).collect(Collectors.joining(", ", "{", "}"));
    }
}
