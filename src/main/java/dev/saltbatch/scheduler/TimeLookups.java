package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.logging.Redacted;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks up minions' times in earlier batches. For a large fleet that takes seconds, so it runs beside the loop, one at a time. */
final class TimeLookups {
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Logger log = LoggerFactory.getLogger(TimeLookups.class);

    private record Lookup(Jid batch, List<MinionId> minions, Consumer<Map<MinionId, Duration>> reply) {}

    private final OwnerStore store;
    private final Executor background;
    private final Inbox inbox;
    private final InstantSource clock;
    private final Deque<Lookup> waiting = new ArrayDeque<>();
    private boolean busy;
    private Instant retryAt = Instant.EPOCH;

    TimeLookups(OwnerStore store, Executor background, Inbox inbox, InstantSource clock) {
        this.store = store;
        this.background = background;
        this.inbox = inbox;
        this.clock = clock;
    }

    void add(Jid batch, List<MinionId> minions, Consumer<Map<MinionId, Duration>> reply) {
        waiting.add(new Lookup(batch, minions, reply));
    }

    /** Returns when to call again. */
    Instant start(Instant now) {
        if (busy || waiting.isEmpty()) {
            return Instant.MAX;
        }
        if (now.isBefore(retryAt)) {
            return retryAt;
        }
        busy = true;
        Lookup lookup = waiting.element();
        background.execute(() -> {
            Map<MinionId, Duration> times = read(lookup);
            inbox.add(() -> finished(times));
        });
        return Instant.MAX;
    }

    /** Null if the database is away. */
    private @Nullable Map<MinionId, Duration> read(Lookup lookup) {
        try {
            return store.expectedTimes(lookup.batch(), lookup.minions());
        } catch (StoreUnavailable away) {
            return null;
        } catch (RuntimeException e) {
            String text = "It goes on without the times of earlier batches.";
            BatchLog.write(log.atError().setCause(Redacted.of(e)), lookup.batch(), text);
            return Map.of();
        }
    }

    private void finished(@Nullable Map<MinionId, Duration> times) {
        busy = false;
        if (times == null) {
            retryAt = clock.instant().plus(RETRY);
        } else {
            waiting.remove().reply().accept(times);
        }
    }
}
