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
 * @param waitAfter the same after the last one, if it is longer
 */
public record Monitoring(
        List<Gate> gates,
        Duration interval,
        Duration timeout,
        Duration stageWait,
        @Nullable Silence silence,
        @Nullable Duration waitAfter) {
    public static final Monitoring NONE =
            new Monitoring(List.of(), Duration.ofSeconds(30), Duration.ofSeconds(900), Duration.ZERO, null, null);

    /** The alerts to silence for each minion while it holds a slot. */
    public record Silence(String monitor, List<LabelMatcher> matchers) {}

    /** How long they are watched after the last minion. */
    public Duration lastWait() {
        return waitAfter != null && waitAfter.compareTo(stageWait) > 0 ? waitAfter : stageWait;
    }

    /** All the watching of a batch with so many stages, the last among them. */
    public Duration waitsOf(long stages) {
        return stages == 0 ? Duration.ZERO : stageWait.multipliedBy(stages - 1).plus(lastWait());
    }

    /** Those in the silence's matchers. */
    public List<String> placeholders() {
        return silence == null
                ? List.of()
                : silence.matchers().stream()
                        .flatMap(matcher -> Placeholders.in(matcher.value()))
                        .toList();
    }
}
