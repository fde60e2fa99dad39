package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.model.Jid;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Keeps a batch from publishing ahead of a slow event stream. salt-api is one Python process, and passes on next to no events while it
 * works on a call. So a batch's next publish waits for the echo of its last: meanwhile its returns gather for one larger refill, and a
 * probe for a return that is only unread becomes needless. On a stream that keeps up, the echo is there before the reply.
 */
final class StreamPace {
    /** An echo can be lost. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    /** A shorter wait for an echo is usual on any stream. */
    private static final Duration USUAL_LAG = Duration.ofMillis(100);

    private static final Duration REMEMBERED = Duration.ofSeconds(2);

    private record Taken(Publish publish, Instant at) {}

    private final Predicate<Publish> awaitsEcho;
    private final Map<Jid, Taken> unheard = new HashMap<>();
    private Instant behindUntil = Instant.EPOCH;

    StreamPace(Predicate<Publish> awaitsEcho) {
        this.awaitsEcho = awaitsEcho;
    }

    void taken(Jid batch, Publish publish, Instant now) {
        if (awaitsEcho.test(publish)) {
            unheard.put(batch, new Taken(publish, now));
        }
    }

    /** Comes before the questions. */
    void catchUp(Instant now) {
        unheard.values().removeIf(taken -> !awaitsEcho.test(taken.publish));
        if (unheard.values().stream().anyMatch(taken -> now.isAfter(taken.at.plus(USUAL_LAG)))) {
            behindUntil = now.plus(REMEMBERED);
        }
    }

    /** When a publish of that batch may leave at the latest, which has been in line since then. */
    Instant leavesAt(Jid batch, Instant since) {
        return unheard.containsKey(batch) ? since.plus(LONGEST_WAIT) : Instant.EPOCH;
    }

    boolean isBehind(Instant now) {
        return now.isBefore(behindUntil);
    }
}
