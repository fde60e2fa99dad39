package dev.saltbatch.scheduler;

import dev.saltbatch.Seconds;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The first thing to stop. Readiness already says no by then, so it goes on serving for {@code shutdown-delay}, until
 * those who follow readiness have heard. Then it ends the open-ended responses, whose readers move to another replica.
 */
@Component
public class Closing implements SmartLifecycle {
    private final Sinks.One<Boolean> begun = Sinks.one();
    private final Duration delay;
    private volatile boolean running;

    Closing(@Value("${saltbatch.shutdown-delay:0}") String delay) {
        this.delay =
                delay.equals("0") ? Duration.ZERO : Seconds.parse("saltbatch.shutdown-delay", delay, Duration.ZERO);
    }

    public Mono<Boolean> begun() {
        return begun.asMono();
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        try {
            TimeUnit.MILLISECONDS.sleep(delay.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        running = false;
        begun.tryEmitValue(true);
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
