package dev.saltbatch.service;

import dev.saltbatch.batch.state.StoreUnavailable;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs callers' blocking database work on a few threads of its own, so that it cannot starve the loops. */
@Component
public class DatabaseThreads implements DisposableBean {
    private static final int THREADS = 6;
    private static final int WAITING_PER_THREAD = 350;

    private final reactor.core.scheduler.Scheduler threads =
            Schedulers.newBoundedElastic(THREADS, WAITING_PER_THREAD, "database");

    <T> Mono<T> run(Callable<T> work) {
        return Mono.fromCallable(work)
                .subscribeOn(threads)
                .onErrorMap(RejectedExecutionException.class, StoreUnavailable::new);
    }

    @Override
    public void destroy() {
        threads.dispose();
    }
}
