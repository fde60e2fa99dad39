package dev.saltbatch.events;

import dev.saltbatch.store.DatabaseThreads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** One master's latest events in memory. However many readers ask, the database is asked at most once in {@link #POLL}. */
final class RecentEvents {
    static final Duration POLL = Duration.ofMillis(250);

    private static final int MOST_PER_POLL = 200;
    private static final int MOST_KEPT = 1000;
    private static final long MOST_CHARACTERS = 4 << 20;

    /** After this long without a reader it does not catch up, and begins at the latest event. */
    private static final Duration STALE = Duration.ofSeconds(3);

    /** Every event with an id above {@code from}, up to {@code to}. */
    record Window(long from, long to, List<StoredEvent> events, Instant readAt) {
        Stream<StoredEvent> after(long id) {
            return id >= to ? Stream.empty() : events.stream().filter(event -> event.id() > id);
        }
    }

    private final String master;
    private final EventRepository store;
    private final Mono<Window> window;
    private final InstantSource clock;
    private volatile Window last = new Window(0, 0, List.of(), Instant.EPOCH);

    RecentEvents(String master, EventRepository store, DatabaseThreads database, InstantSource clock) {
        this.master = master;
        this.store = store;
        this.window = database.run(this::poll).cache(read -> POLL, failed -> POLL, () -> POLL);
        this.clock = clock;
    }

    Mono<Window> window() {
        return window;
    }

    private Window poll() {
        Window before = last;
        Instant now = clock.instant();
        List<StoredEvent> fresh = now.isAfter(before.readAt().plus(STALE))
                ? null
                : store.findOfMaster(master, before.to(), MOST_PER_POLL);
        if (fresh == null || fresh.size() == MOST_PER_POLL) {
            long latest = store.findLatestId(master);
            last = new Window(latest, latest, List.of(), now);
            return last;
        }
        var events = new ArrayDeque<>(before.events());
        events.addAll(fresh);
        long to = fresh.isEmpty() ? before.to() : events.getLast().id();
        long from = before.from();
        long size = events.stream().mapToLong(event -> event.json().length()).sum();
        while (size > MOST_CHARACTERS || events.size() > MOST_KEPT) {
            from = events.element().id();
            size -= events.remove().json().length();
        }
        last = new Window(from, to, List.copyOf(events), now);
        return last;
    }
}
