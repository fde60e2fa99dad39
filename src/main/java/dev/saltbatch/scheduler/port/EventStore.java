package dev.saltbatch.scheduler.port;

import dev.saltbatch.batch.Jid;
import java.util.List;

/** The stored live events. Within one master, ids rise in the order in which they become visible. Methods block. */
public interface EventStore {
    /** A {@link BatchEvent} as JSON. */
    record Stored(long id, String master, String json) {}

    List<Stored> ofBatch(Jid batch, long after, int limit);

    List<Stored> ofMaster(String master, long after, int limit);

    /** 0 if the master has none. */
    long latest(String master);
}
