package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.salt.BusEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Pings that the stream brought before any batch claimed them. The gateway pings first and stores its batch after,
 * so that a refused call leaves nothing behind; this spares the batch a second ping.
 */
final class OverheardPings {
    private static final Duration KEPT = Duration.ofSeconds(10);

    /** A ping that was heard from its publish on, and with it every answer so far. */
    record Ping(Instant at, List<MinionId> minions, Map<MinionId, JobReturn> answers) {}

    private final Map<Jid, Ping> pings = new LinkedHashMap<>();

    void published(BusEvent.Published published, Instant now) {
        expire(now);
        if (published.pinged() != null) {
            pings.putIfAbsent(published.jid(), new Ping(now, published.pinged(), new LinkedHashMap<>()));
        }
    }

    void answered(BusEvent.Returned answer, Instant now) {
        expire(now);
        if (pings.containsKey(answer.jid())) {
            pings.get(answer.jid()).answers().put(answer.minion(), answer.value());
        }
    }

    private void expire(Instant now) {
        for (var oldest = pings.values().iterator();
                oldest.hasNext() && oldest.next().at().plus(KEPT).isBefore(now); ) {
            oldest.remove();
        }
    }

    /** After a gap, answers may be missing. */
    void forget() {
        pings.clear();
    }

    @Nullable
    Ping take(Jid jid) {
        return pings.remove(jid);
    }
}
