package dev.saltbatch.setup;

import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Where requests' bodies and forms are taken apart: not on the threads that serve the connections, the timers or a master's events. */
public final class ParserThreads {
    private static final Scheduler THREADS =
            Schedulers.newBoundedElastic(4, Schedulers.DEFAULT_BOUNDED_ELASTIC_QUEUESIZE, "parser", 60, true);

    private ParserThreads() {}

    /** What follows runs on one of them. A {@link HaltCalls halt} with a small body does not wait in their line. */
    public static <T> Mono<T> takeOver(T body, boolean isSmall) {
        return Mono.deferContextual(call -> isSmall && HaltCalls.isOne(call)
                ? Mono.just(body)
                : Mono.just(body).publishOn(THREADS));
    }
}
