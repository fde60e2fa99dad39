package dev.saltbatch.store;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.store.embedded.EmbeddedWatchdog;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs callers' blocking database work on a few threads of its own, so that it cannot starve the loops. */
@Component
public class DatabaseThreads implements DisposableBean {
    private static final int THREADS = 6;
    private static final int WAITING_PER_THREAD = 350;

    private final reactor.core.scheduler.Scheduler threads =
            Schedulers.newBoundedElastic(THREADS, WAITING_PER_THREAD, "database");

    private final Optional<EmbeddedWatchdog> watchdog;
    private volatile @Nullable String lastingOutage;

    DatabaseThreads(Optional<EmbeddedWatchdog> watchdog) {
        this.watchdog = watchdog;
    }

    public <T> Mono<T> run(Callable<T> work) {
        return Mono.fromCallable(work)
                .subscribeOn(threads)
                .onErrorMap(
                        RejectedExecutionException.class,
                        busy -> new StoreUnavailable("The database has too many requests waiting.", busy))
                .onErrorMap(StoreUnavailable.class, this::explained);
    }

    public Mono<Void> execute(Runnable work) {
        return run(Executors.callable(work)).then();
    }

    /** For a web filter, whose errors no controller's advice turns into an answer. */
    public <T> Mono<T> runInFilter(Callable<T> work) {
        return run(work)
                .onErrorMap(
                        StoreUnavailable.class,
                        away -> new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, away.getMessage()));
    }

    /** From now on, callers who cannot reach the database are told this. */
    public void explainOutagesAs(String why) {
        lastingOutage = why;
    }

    private StoreUnavailable explained(StoreUnavailable away) {
        return Optional.ofNullable(lastingOutage)
                .or(() -> watchdog.map(EmbeddedWatchdog::explain))
                .map(why -> new StoreUnavailable(why, away))
                .orElse(away);
    }

    @Override
    public void destroy() {
        threads.dispose();
    }

    /** Asks the database again and again, without a thread in between. Gives whether the condition came true in time. */
    public Mono<Boolean> await(Callable<Boolean> condition, Duration every, Duration most) {
        return run(condition)
                .filter(Boolean::booleanValue)
                .repeatWhenEmpty(tries -> tries.take(most.dividedBy(every)).delayElements(every))
                .defaultIfEmpty(false);
    }
}
