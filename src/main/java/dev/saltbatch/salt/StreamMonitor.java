package dev.saltbatch.salt;

import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one event stream open for one peer of a master, and tells the owner whether the stream is live, has a gap, or is down.
 * The bus has no heartbeat, so through salt-api and through the engine alike the only measure is the echo of our own
 * publishes. That is why publishes and cache reads pass through here. It has no thread: its methods are called on the
 * owner's, and its replies come there.
 */
public final class StreamMonitor implements Publisher, JobCache {
    private static final Duration OPENS_WITHIN = Duration.ofSeconds(30);

    /** Two publishes this close together may reach the bus in either order. */
    private static final Duration OVERTAKING = Duration.ofMillis(250);

    private static final Logger log = LoggerFactory.getLogger(StreamMonitor.class);

    /** Carries work from any thread to the owner's, in order. */
    public interface Inbox {
        void add(Runnable work);

        /** Takes a reply on any thread, and gives it to {@code reply} on the owner's. */
        default <T> Consumer<T> carrying(Consumer<T> reply) {
            return result -> add(() -> reply.accept(result));
        }

        /** May block, or run {@code ifDropped} in place of the work. */
        void offer(Runnable work, int eventBytes, Runnable ifDropped);

        boolean isEmpty();
    }

    /** Is told how the streams do. */
    public interface Metrics {
        /** From the sending of a publish to its echo on the event stream. */
        default void echoed(Duration lag) {}

        default void streamReplaced() {}
    }

    /** Takes what the stream brings. */
    public interface Listener {
        void returned(BusEvent.Returned returned, Instant arrivedAt);

        void published(BusEvent.Published published);

        void started(BusEvent.Started started);

        void reconnected(MinionId minion);

        void gap(boolean readCache);

        /** Every event since the last owner's last commit has been heard. */
        void replayed();
    }

    private record Echo(Jid jid, @Nullable MinionId firstName) {}

    private record Expected(Instant sentAt, @Nullable Instant repliedAt) {}

    private final String title;
    private final SaltPeer peer;
    private final Duration deafAfter;
    private @Nullable String run;
    private final Inbox inbox;
    private final InstantSource clock;
    private final Listener listener;
    private final Metrics metrics;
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
    private boolean everOpened;

    public StreamMonitor(
            SaltMaster master,
            SaltPeer peer,
            Inbox inbox,
            InstantSource clock,
            RandomGenerator random,
            Listener listener,
            Metrics metrics) {
        this.metrics = metrics;
        this.title = master.name() + (master.peers().size() > 1 ? " at " + peer.name() : "");
        this.peer = peer;
        this.deafAfter = master.deafAfter();
        this.inbox = inbox;
        this.clock = clock;
        this.listener = listener;
        this.reopening = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(5), random);
    }

    /** {@code stall} is set while the master is overdue with a reply, which counts as an outage. */
    public StreamStatus status(@Nullable Reason stall) {
        if (stall != null) {
            lastOutage = clock.instant();
        }
        return new StreamStatus(problem, stall, heardUpTo, lastOutage);
    }

    /** How the latest stream came. */
    public @Nullable String streamKind() {
        return streamKind;
    }

    /** The run of the engine that the latest stream came from. */
    public @Nullable String run() {
        return run;
    }

    /** Opens, or gives up on, the stream. The first one begins at the stored cursor. Returns when to look again. */
    public Instant tick(Instant now, Supplier<@Nullable String> storedCursor) {
        if (stream == 0) {
            cursor = storedCursor.get();
        }
        if (closeStream != null && inbox.isEmpty() && !now.isBefore(giveUpAt())) {
            closed(Reason.Code.STREAM_DOWN.because("The master's event stream went silent; opening a new one."));
        }
        if (closeStream == null && reopening.allows(now)) {
            int number = ++stream;
            lastFrame = now;
            closeStream = peer.events().listen(cursor, event -> post(number, event));
        }
        return closeStream == null ? reopening.retryAt() : giveUpAt();
    }

    private Instant giveUpAt() {
        if (problem != null) {
            return lastFrame.plus(OPENS_WITHIN);
        }
        for (Expected echo : expected.values()) {
            if (echo.repliedAt != null) {
                return (echo.repliedAt.isAfter(lastFrame) ? echo.repliedAt : lastFrame).plus(deafAfter);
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
        if (event instanceof BusEvent.Position position) {
            cursor = position.cursor();
            return; // it comes even if the bus is not heard, so it is no sign of life
        }
        lastFrame = clock.instant();
        if (event instanceof BusEvent.Opened opened) {
            streamKind = opened.stream();
            run = opened.run();
            log.info("Listening to master {}.", title);
            problem = null;
            if (opened.replayed()) {
                expected.clear();
                listener.gap(false);
                if (!everOpened) {
                    listener.replayed();
                }
            } else {
                gap();
            }
            everOpened = true;
        } else if (event instanceof BusEvent.Closed closed) {
            if (problem != null) {
                lastOutage = clock.instant(); // it never opened, so more is wrong than the stream
            }
            closed(closed.reason());
        } else if (event instanceof BusEvent.Missed) {
            everOpened = true; // so a replay with a hole in it does not count
            gap();
        } else {
            reopening.reset();
            if (event instanceof BusEvent.Returned returned) {
                listener.returned(returned, arrivedAt);
            } else if (event instanceof BusEvent.Published published) {
                echoed(new Echo(published.jid(), published.firstName()));
                listener.published(published);
            } else if (event instanceof BusEvent.Started started) {
                listener.started(started);
            } else if (event instanceof BusEvent.Reconnected reconnected) {
                listener.reconnected(reconnected.minion());
            }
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
            log.warn("Master {}: {}", title, reason.text());
        }
        metrics.streamReplaced();
        close();
        problem = reason;
        reopening.failed(clock.instant());
    }

    public void close() {
        if (closeStream != null) {
            closeStream.run();
            closeStream = null;
        }
    }

    @Override
    public void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply) {
        var echo = new Echo(publish.jid(), publish.firstName());
        expected.put(echo, new Expected(clock.instant(), null));
        peer.publisher().publish(publish, permit, inbox.carrying(result -> {
            replied(echo, publish.target(), result);
            reply.accept(result);
        }));
    }

    private void replied(Echo echo, Target target, PublishResult result) {
        if (result instanceof CallFailure failure && failure.isOutage()) {
            lastOutage = clock.instant();
        }
        Expected waiting = expected.get(echo);
        if (waiting != null && result instanceof PublishResult.Accepted accepted) {
            if (accepted.onBus()) {
                expected.put(echo, new Expected(waiting.sentAt, clock.instant()));
                return;
            }
            if (target.equals(Target.EVERYONE)) {
                advanceTo(waiting.sentAt); // a master without minions has nothing to tell
            }
        }
        expected.remove(echo);
    }

    @Override
    public void readCache(CacheRead read, Consumer<CacheResult> reply) {
        cacheReads++;
        peer.cache().readCache(read, inbox.carrying(result -> {
            cacheReads--;
            lastCacheRead = clock.instant();
            reply.accept(result);
        }));
    }

    /** Whether the stream is open, and has yet to bring the echo of that publish. */
    public boolean awaitsEchoOf(Publish publish) {
        return problem == null && expected.containsKey(new Echo(publish.jid(), publish.firstName()));
    }

    public @Nullable String cursor() {
        return cursor;
    }
}
