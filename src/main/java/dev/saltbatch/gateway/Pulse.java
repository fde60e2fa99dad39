package dev.saltbatch.gateway;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.SaltApis;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/** Whether one peer's salt-api, and the master behind it, answer now. Calls that come together share a heartbeat. */
final class Pulse {
    private static final Duration FRESH = Duration.ofMillis(250);
    private static final Duration ANSWERS_WITHIN = Duration.ofSeconds(4);

    /** The master logs each refusal. */
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(30);

    final SaltApis.SaltApi api;
    private final InstantSource clock;
    private Mono<Boolean> latest = Mono.just(true);
    private volatile Instant staleAt = Instant.EPOCH;
    private volatile boolean wasAlive = true;

    Pulse(SaltApis.SaltApi api, InstantSource clock) {
        this.api = api;
        this.clock = clock;
    }

    synchronized Mono<Boolean> isAlive() {
        if (!clock.instant().isBefore(staleAt)) {
            staleAt = Instant.MAX;
            var answered = new CompletableFuture<Boolean>();
            latest = Mono.fromFuture(
                            answered.completeOnTimeout(false, ANSWERS_WITHIN.toMillis(), TimeUnit.MILLISECONDS), true)
                    .doOnNext(alive -> wasAlive = alive);
            api.heartbeat().beat(failure -> {
                // A refusal of the service's own account is an answer too.
                boolean isRefused = failure.filter(one -> one.reason().code() != Reason.Code.MASTER_UNREACHABLE)
                        .isPresent();
                answered.complete(failure.isEmpty() || isRefused);
                staleAt = clock.instant().plus(isRefused ? AFTER_REFUSAL : FRESH);
            });
        }
        return latest;
    }

    /** At the last heartbeat. */
    boolean wasAlive() {
        return wasAlive;
    }
}
