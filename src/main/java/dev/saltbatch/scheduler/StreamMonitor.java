package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.time.Backoff;
import dev.saltbatch.salt.BusEvent;
import dev.saltbatch.salt.SaltMaster;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one event stream open, and knows how far the bus has been read. The bus has no
 * heartbeat, so through salt-api and through the engine alike the only measure is the echo of our own publishes.
 */
final class StreamMonitor {
    private static final Duration OPENS_WITHIN = Duration.ofSeconds(30);

    /** Two publishes this close together may reach the bus in either order. */
    private static final Duration OVERTAKING = Duration.ofMillis(250);

    private static final Logger log = LoggerFactory.getLogger(StreamMonitor.class);

    /** Takes what the stream brings. */
    interface Listener {
        void heard(BusEvent event, Instant arrivedAt);

        void gap(boolean readCache);

        /** Every event since the last owner's last commit has been heard. */
        void replayed();
    }

    private record Echo(Jid jid, @Nullable MinionId firstName) {}

    private static final class Expected {
        final Instant sentAt;

        @Nullable
        Instant repliedAt;

        Expected(Instant sentAt) {
            this.sentAt = sentAt;
        }
    }

    private final SaltMaster master;
    private final Inbox inbox;
    private final InstantSource clock;
    private final Listener listener;
    private final LoopMetrics metrics;
    private final Backoff reopening;
    private final Map<Echo, Expected> expected = new LinkedHashMap<>();
    private @Nullable Runnable closeStream;
    private int stream;
    private @Nullable String streamKind;
    private @Nullable Reason problem = StreamStatus.UNOPENED.problem();
    private Instant lastFrame = Instant.EPOCH;
    private Instant heardUpTo = Instant.EPOCH;
    private Instant lastOutage = Instant.EPOCH;
    private Instant lastCacheRead = Instant.EPOCH;
    private int cacheReads;
    private @Nullable String cursor;
    private boolean begun;
    private boolean everOpened;

    StreamMonitor(
            SaltMaster master,
            Inbox inbox,
            InstantSource clock,
            RandomGenerator random,
            Listener listener,
            LoopMetrics metrics) {
        this.metrics = metrics;
        this.master = master;
        this.inbox = inbox;
        this.clock = clock;
        this.listener = listener;
        this.reopening = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(5), random);
    }

    StreamStatus streamStatus(@Nullable Reason stall) {
        return new StreamStatus(problem, stall, heardUpTo, lastOutage);
    }

    /** How the latest stream came. */
    @Nullable
    String streamKind() {
        return streamKind;
    }

    /** Opens, or gives up on, the stream. Returns when to look again. */
    Instant tick(Instant now) {
        if (closeStream != null && inbox.isEmpty() && !now.isBefore(giveUpAt())) {
            closed(Reason.Code.STREAM_DOWN.because("The master's event stream went silent; opening a new one."));
        }
        if (closeStream == null && reopening.allows(now)) {
            int number = ++stream;
            lastFrame = now;
            closeStream = master.listen(cursor, event -> post(number, event));
        }
        return closeStream == null ? reopening.retryAt() : giveUpAt();
    }

    private Instant giveUpAt() {
        if (problem != null) {
            return lastFrame.plus(OPENS_WITHIN);
        }
        for (Expected echo : expected.values()) {
            if (echo.repliedAt != null) {
                return (echo.repliedAt.isAfter(lastFrame) ? echo.repliedAt : lastFrame).plus(master.deafAfter());
            }
        }
        return Instant.MAX;
    }

    private void post(int number, BusEvent event) {
        Instant now = clock.instant();
        Runnable work = () -> receive(number, event, now);
        if (event instanceof BusEvent.Opened || event instanceof BusEvent.Closed) {
            inbox.add(work);
        } else {
            int size = event instanceof BusEvent.Returned returned ? returned.bytes() : 0;
            inbox.offer(work, size, () -> receive(number, new BusEvent.Missed(), now));
        }
    }

    private void receive(int number, BusEvent event, Instant arrivedAt) {
        if (number != stream || closeStream == null) {
            return;
        }
        lastFrame = event instanceof BusEvent.Position
                ? lastFrame
                : clock.instant(); // which comes even if the bus is not heard
        if (event instanceof BusEvent.Opened opened) {
            streamKind = opened.stream();
            log.info("Listening to master {}.", master.name());
            problem = null;
            if (opened.replayed()) {
                expected.clear();
                listener.gap(false);
            } else {
                gap();
            }
            if (opened.replayed() && !everOpened) {
                listener.replayed();
            }
            everOpened = true;
        } else if (event instanceof BusEvent.Position position) {
            cursor = position.cursor();
        } else if (event instanceof BusEvent.Closed closed) {
            if (problem != null) {
                outage(); // it never opened, so more is wrong than the stream
            }
            closed(closed.reason());
        } else if (event instanceof BusEvent.Missed) {
            everOpened = true; // so a replay with a hole in it does not count
            gap();
        } else {
            reopening.reset();
            if (event instanceof BusEvent.Echo echo) {
                echoed(new Echo(echo.jid(), echo.firstName()));
            }
            listener.heard(event, arrivedAt);
        }
    }

    private void echoed(Echo echo) {
        // Salt turns a range target into a list before it publishes it.
        Expected arrived = expected.remove(expected.containsKey(echo) ? echo : new Echo(echo.jid(), null));
        if (arrived == null) {
            return;
        }
        metrics.echoed(Duration.between(arrived.sentAt, clock.instant()));
        Instant before = arrived.sentAt.minus(OVERTAKING);
        if (expected.values().stream().anyMatch(other -> other.repliedAt != null && other.repliedAt.isBefore(before))) {
            gap(); // an older echo is missing, so other events may be missing too
        }
        advanceTo(arrived.sentAt);
    }

    private void advanceTo(Instant time) {
        if (time.isAfter(heardUpTo)) {
            heardUpTo = time;
        }
    }

    /**
     * A runner's result crosses the bus, so reading a cache record with binary data in it breaks our own stream.
     * Answering that gap with another read would never end.
     */
    private void gap() {
        expected.clear();
        listener.gap(cacheReads == 0 && !heardUpTo.isBefore(lastCacheRead));
    }

    private void closed(Reason reason) {
        if (!reason.equals(problem)) {
            log.warn("Master {}: {}", master.name(), reason.text());
        }
        metrics.streamReplaced();
        close();
        problem = reason;
        reopening.failed(clock.instant());
    }

    void close() {
        if (closeStream != null) {
            closeStream.run();
            closeStream = null;
        }
    }

    void publishing(Publish publish) {
        expected.put(new Echo(publish.jid(), publish.firstName()), new Expected(clock.instant()));
    }

    void published(Publish publish, PublishResult result) {
        var echo = new Echo(publish.jid(), publish.firstName());
        Expected waiting = expected.get(echo);
        if (waiting != null && result instanceof PublishResult.Accepted accepted) {
            if (accepted.onBus()) {
                waiting.repliedAt = clock.instant();
                return;
            }
            if (publish.target().equals(Target.EVERYONE)) {
                advanceTo(waiting.sentAt); // a master without minions has nothing to tell
            }
        }
        expected.remove(echo);
    }

    void outage() {
        lastOutage = clock.instant();
    }

    void readingCache() {
        cacheReads++;
    }

    void cacheRead() {
        cacheReads--;
        lastCacheRead = clock.instant();
    }

    boolean hasBegun() {
        return begun;
    }

    void beginAt(@Nullable String stored) {
        begun = true;
        cursor = stored;
    }

    @Nullable
    String cursor() {
        return cursor;
    }
}
