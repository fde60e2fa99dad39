package dev.saltbatch.batch.spec;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a batch uses monitors.
 *
 * @param interval from one asking of the gates to the next
 * @param timeout how long they may fail to pass before that trips {@code on_failure}
 * @param stageWait how long they are watched after each stage
 */
public record Monitoring(
        List<Gate> gates,
        Duration interval,
        Duration timeout,
        Duration stageWait,
        @Nullable Silence silence) {
    public static final Monitoring NONE =
            new Monitoring(List.of(), Duration.ofSeconds(30), Duration.ofSeconds(900), Duration.ZERO, null);

    /** The alerts to silence for each minion while it holds a slot. */
    public record Silence(String monitor, List<LabelMatcher> matchers) {}

    /** Those in the silence's matchers. */
    public List<String> placeholders() {
        return silence == null
                ? List.of()
                : silence.matchers().stream()
                        .flatMap(matcher -> Placeholders.in(matcher.value()))
                        .toList();
    }
}
