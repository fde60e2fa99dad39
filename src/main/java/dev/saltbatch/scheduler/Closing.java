package dev.saltbatch.scheduler;

import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Tells open-ended responses that the service is stopping, so that their readers move to another replica. */
@Component
public class Closing {
    private final Sinks.One<Boolean> begun = Sinks.one();

    @EventListener(ContextClosedEvent.class)
    void begin() {
        begun.tryEmitValue(true);
    }

    public Mono<Boolean> begun() {
        return begun.asMono();
    }
}
