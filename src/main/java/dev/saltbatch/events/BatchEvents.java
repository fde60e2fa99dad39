package dev.saltbatch.events;

import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.store.DatabaseThreads;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/**
 * Reads the stored live events, a page at a time. Readers that have caught up share one poll of the database. One that lags
 * reads by itself at its own pace, so it delays nobody and misses nothing.
 */
@Service
public class BatchEvents {
    public static final Duration POLL = RecentEvents.POLL;

    private static final int PAGE = 20;

    /**
     * Some of a batch's events.
     *
     * @param next the place to read on from
     * @param last whether the batch has ended, and has no further event
     */
    public record Page(List<StoredEvent> events, long next, boolean last) {}

    private final EventRepository store;
    private final BatchQueries queries;
    private final DatabaseThreads database;
    private final InstantSource clock;
    private final Map<String, RecentEvents> recent = new ConcurrentHashMap<>();

    BatchEvents(EventRepository store, BatchQueries queries, DatabaseThreads database, InstantSource clock) {
        this.store = store;
        this.queries = queries;
        this.database = database;
        this.clock = clock;
    }

    private Mono<RecentEvents.Window> windowOf(String master) {
        return recent.computeIfAbsent(master, name -> new RecentEvents(name, store, database, clock))
                .window();
    }

    /** Read in this order, a finished batch with no further event has none to come. */
    public Mono<Page> firstOf(BatchView batch, long after) {
        return windowOf(batch.master())
                .flatMap(window -> database.run(() -> {
                    boolean ended = queries.require(batch.jid()).status().finishedAt() != null;
                    List<StoredEvent> events = store.findOfBatch(batch.jid().value(), after, PAGE);
                    long next = events.isEmpty()
                            ? after
                            : events.get(events.size() - 1).id();
                    boolean caughtUp = events.size() < PAGE;
                    return new Page(events, caughtUp ? Math.max(next, window.to()) : next, ended && caughtUp);
                }));
    }

    /** {@code batch} is as it was before the first page. */
    public Mono<Page> nextOf(BatchView batch, long after) {
        return windowOf(batch.master()).flatMap(window -> {
            List<StoredEvent> events = window.after(after)
                    .filter(event -> event.batch().equals(batch.jid().value()))
                    .toList();
            boolean ending = window.events().stream()
                    .anyMatch(event -> event.batchHasEnded()
                            && event.batch().equals(batch.jid().value()));
            return after < window.from() || ending || batch.status().finishedAt() != null
                    ? firstOf(batch, after)
                    : Mono.just(new Page(events, Math.max(after, window.to()), false));
        });
    }

    public Mono<List<StoredEvent>> ofMaster(String master, long after) {
        return windowOf(master)
                .flatMap(window -> after < window.from()
                        ? database.run(() -> store.findOfMaster(master, after, PAGE))
                        : Mono.just(window.after(after).toList()));
    }

    /** Answers -1 as soon as the batch may have an event after that id. After {@code most} without one, it answers the id to wait on from. */
    public Mono<Long> awaitEvent(BatchView batch, long after, Duration most) {
        var seen = new AtomicLong(after);
        return windowOf(batch.master())
                .flatMap(window -> {
                    if (seen.get() < window.from()
                            || window.after(seen.get())
                                    .anyMatch(event ->
                                            event.batch().equals(batch.jid().value()))) {
                        return Mono.just(-1L);
                    }
                    seen.accumulateAndGet(window.to(), Math::max);
                    return Mono.<Long>empty();
                })
                .repeatWhenEmpty(rounds -> rounds.delayElements(POLL))
                .timeout(most, Mono.fromSupplier(seen::get));
    }

    /** The id of the master's latest event, or of one just before it. */
    public Mono<Long> latest(String master) {
        return windowOf(master).map(RecentEvents.Window::to);
    }
}
