package dev.saltbatch.store;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.store.embedded.OutageCause;
import java.util.List;
import java.util.Objects;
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

    private final List<OutageCause> causes;

    DatabaseThreads(List<OutageCause> causes) {
        this.causes = causes;
    }

    public <T> Mono<T> run(Callable<T> work) {
        return Mono.fromCallable(work)
                .subscribeOn(threads)
                .onErrorMap(
                        RejectedExecutionException.class,
                        busy -> new StoreUnavailable("The database has too many requests waiting.", busy))
                .onErrorMap(StoreUnavailable.class, this::explained);
    }

    private StoreUnavailable explained(StoreUnavailable away) {
        return causes.stream()
                .map(OutageCause::explain)
                .filter(Objects::nonNull)
                .findFirst()
                .map(why -> new StoreUnavailable(why, away))
                .orElse(away);
    }

    @Override
    public void destroy() {
        threads.dispose();
    }
}
