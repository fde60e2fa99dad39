package dev.saltbatch.metrics;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.RolloutEnded;
import dev.saltbatch.rollout.rules.RolloutState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionalEventListener;

/** Counts the rollouts that this replica has ended. Every series exists from the start, so that its first rise is seen. */
@Component
class RolloutCounters {
    private final MeterRegistry registry;

    RolloutCounters(MeterRegistry registry) {
        this.registry = registry;
        Stream.of(RolloutState.values()).filter(RolloutState::isFinished).forEach(this::counterOf);
    }

    @TransactionalEventListener
    void count(RolloutEnded ended) {
        counterOf(ended.state()).increment();
    }

    private Counter counterOf(RolloutState state) {
        return Counter.builder("saltbatch.rollouts.ended")
                .description("Rollouts that ended")
                .tag("state", Text.word(state))
                .register(registry);
    }
}
