package dev.saltbatch.batch.link;

import dev.saltbatch.batch.model.Jid;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The salt-ssh calls that all batches have out on one master. When there is too little room, they take turns. */
public final class CallLedger {
    /** A batch that has not asked for this long has left the line, perhaps without a word. */
    private static final Duration PLACE_KEPT = Duration.ofSeconds(1);

    private final int most;
    private final Map<Jid, Integer> out = new HashMap<>();
    private final Map<Jid, Instant> line = new LinkedHashMap<>();

    public CallLedger(int most) {
        this.most = most;
    }

    /** Notes how many calls the batch has out, and returns how many of those that it wants it may add. */
    int grant(Jid batch, int has, int wants, Instant now) {
        out.put(batch, has);
        line.values().removeIf(asked -> asked.plus(PLACE_KEPT).isBefore(now));
        int granted = 0;
        if (wants > 0) {
            line.put(batch, now);
            int room = most - out.values().stream().mapToInt(Integer::intValue).sum();
            if (room > 0 && line.keySet().iterator().next().equals(batch)) {
                line.remove(batch);
                granted = line.isEmpty() ? Math.min(room, wants) : 1;
            }
        }
        if (granted == wants) {
            line.remove(batch);
        } else {
            line.put(batch, now);
        }
        out.put(batch, has + granted);
        out.remove(batch, 0);
        return granted;
    }
}
