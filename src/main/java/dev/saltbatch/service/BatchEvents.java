package dev.saltbatch.service;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.service.port.EventStore;
import dev.saltbatch.service.view.StoredEvent;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Reads the stored live events, a page at a time. */
@Service
public class BatchEvents {
    public static final int PAGE = 20;

    private final EventStore store;
    private final DatabaseThreads database;

    BatchEvents(EventStore store, DatabaseThreads database) {
        this.store = store;
        this.database = database;
    }

    public Mono<List<StoredEvent>> ofBatch(Jid batch, long after) {
        return database.run(() -> store.ofBatch(batch, after, PAGE));
    }

    /** For each master, its events after that id. */
    public Mono<List<StoredEvent>> ofMasters(Map<String, Long> after) {
        return database.run(() -> after.entrySet().stream()
                .flatMap(place -> store.ofMaster(place.getKey(), place.getValue(), PAGE).stream())
                .toList());
    }

    /** The id of each master's latest event. */
    public Mono<Map<String, Long>> latest(List<String> masters) {
        return database.run(() -> masters.stream().collect(Collectors.toMap(master -> master, store::latest)));
    }
}
