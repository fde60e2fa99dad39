package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The controls of a rollout, beyond its window.
 *
 * @param stages the sizes of the stages that come before the sliding window
 */
public record Rollout(
        List<WindowSize> stages,
        boolean approveStages,
        boolean waves,
        Failures failures,
        Order order,
        @Nullable WindowSize subset,
        @Nullable Groups groups,
        boolean exclusive,
        @Nullable Instant notBefore,
        @Nullable Instant notAfter) {

    /** How many minions may fail, and what follows when more do. */
    public record Failures(@Nullable Share most, boolean pauses, boolean strict, boolean rollsBack) {}

    /** Minions with the same value of {@code grain} form a group. */
    public record Groups(String grain, @Nullable WindowSize limit, boolean inTurn) {
        public Call question() {
            return Call.of("grains.get", grain);
        }
    }
}
