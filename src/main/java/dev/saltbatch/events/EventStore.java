package dev.saltbatch.events;

import dev.saltbatch.batch.model.Jid;
import java.util.List;

/** The stored live events. Within one master, ids rise in the order in which they become visible. Methods block. */
public interface EventStore {

    List<StoredEvent> ofBatch(Jid batch, long after, int limit);

    List<StoredEvent> ofMaster(String master, long after, int limit);

    /** 0 if the master has none. */
    long latest(String master);
}
