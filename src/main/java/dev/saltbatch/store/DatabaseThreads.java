package dev.saltbatch.store;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.setup.HaltCalls;
import dev.saltbatch.store.embedded.EmbeddedWatchdog;
import java.time.Duration;
import java.util.List;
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
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Runs callers' blocking database work on a few threads of its own, so that it cannot starve the loops. Work on users' input has other
 * threads than reading has, and {@link HaltCalls} have theirs. Together they are fewer than the pool's connections.
 */
@Component
public class DatabaseThreads implements DisposableBean {

    private static final int WAITING_PER_THREAD = 350;

    private final Scheduler usual = Schedulers.newBoundedElastic(6, WAITING_PER_THREAD, "database");
    private final Scheduler forInput = Schedulers.newBoundedElastic(4, WAITING_PER_THREAD, "input");
    private final Scheduler forHalts = Schedulers.newBoundedElastic(2, WAITING_PER_THREAD, "halt");

    private final Optional<EmbeddedWatchdog> watchdog;
    private volatile @Nullable String lastingOutage;

    DatabaseThreads(Optional<EmbeddedWatchdog> watchdog) {
        this.watchdog = watchdog;
    }

    public <T> Mono<T> run(Callable<T> work) {
        return runOn(usual, work);
    }

    /** For work that reads or checks a request, a calendar, a template or a schedule, and so takes as long as its author makes it. */
    public <T> Mono<T> runOnInput(Callable<T> work) {
        return runOn(forInput, work);
    }

    private <T> Mono<T> runOn(Scheduler threads, Callable<T> work) {
        return Mono.deferContextual(
                        call -> Mono.fromCallable(work).subscribeOn(HaltCalls.isOne(call) ? forHalts : threads))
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
        List.of(usual, forInput, forHalts).forEach(Scheduler::dispose);
    }

    /** Asks the database again and again, without a thread in between. Gives whether the condition came true in time. */
    public Mono<Boolean> await(Callable<Boolean> condition, Duration every, Duration most) {
        return run(condition)
                .filter(Boolean::booleanValue)
                .repeatWhenEmpty(tries -> tries.take(most.dividedBy(every)).delayElements(every))
                .defaultIfEmpty(false);
    }
}
