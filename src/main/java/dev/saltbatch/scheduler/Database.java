package dev.saltbatch.scheduler;

import dev.saltbatch.scheduler.port.StoreUnavailable;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs callers' blocking database work on a few threads of its own, so that it cannot starve the loops. */
@Component
public class Database implements DisposableBean {
    private static final int THREADS = 6;
    private static final int WAITING = 2000;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(WAITING),
            new CustomizableThreadFactory("database-"));
    private final reactor.core.scheduler.Scheduler scheduler = Schedulers.fromExecutor(threads);

    public <T> Mono<T> run(Callable<T> work) {
        return Mono.fromCallable(work)
                .subscribeOn(scheduler)
                .onErrorMap(RejectedExecutionException.class, StoreUnavailable::new);
    }

    @Override
    public void destroy() {
        threads.shutdownNow();
    }
}
