package dev.saltbatch.setup;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The first step of a shutdown. The readiness check already fails by then, and the replica serves on for
 * {@code shutdown-delay}, until load balancers have noticed. Then it ends event streams and waits, so that their callers move
 * to another replica.
 */
@Component
public class GracefulShutdown implements SmartLifecycle {
    private final Sinks.One<Boolean> begun = Sinks.one();
    private final Duration delay;
    private volatile boolean running;

    @ConfigurationProperties("saltbatch")
    record Settings(
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration shutdownDelay) {}

    GracefulShutdown(Settings settings) {
        this.delay = requireNonNullElse(settings.shutdownDelay(), Duration.ZERO);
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
