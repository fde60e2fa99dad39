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

    /** A ping whose echo was heard, and with it every answer so far. */
    record Ping(Instant at, List<MinionId> minions, Map<MinionId, JobReturn> answers) {}

    private final Map<Jid, Ping> pings = new LinkedHashMap<>();

    void heard(BusEvent event, Instant now) {
        for (var oldest = pings.values().iterator();
                oldest.hasNext() && oldest.next().at().plus(KEPT).isBefore(now); ) {
            oldest.remove();
        }
        if (event instanceof BusEvent.Echo echo && echo.pinged() != null) {
            pings.putIfAbsent(echo.jid(), new Ping(now, echo.pinged(), new LinkedHashMap<>()));
        } else if (event instanceof BusEvent.Returned answer && pings.containsKey(answer.jid())) {
            pings.get(answer.jid()).answers().put(answer.minion(), answer.value());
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
