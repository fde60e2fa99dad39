package dev.saltbatch.events;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.store.sql.Outages;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
class JpaEventStore implements EventStore {
    private final EventRepository events;

    JpaEventStore(EventRepository events) {
        this.events = events;
    }

    @Override
    public List<StoredEvent> ofBatch(Jid batch, long after, int limit) {
        return Outages.detect(() -> events.findOfBatch(batch.value(), after, limit));
    }

    @Override
    public List<StoredEvent> ofMaster(String master, long after, int limit) {
        return Outages.detect(() -> events.findOfMaster(master, after, limit));
    }

    @Override
    public long latest(String master) {
        return Outages.detect(() -> events.findLatestId(master));
    }
}
