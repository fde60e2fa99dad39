package dev.saltbatch.batch.pool;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.link.Markers;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.time.Backoff;
import dev.saltbatch.batch.time.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pools' side of the master: their publishes, and the deadlines of the answers. Questions are numbered, so that "asked after" needs
 * no clock. A deadline passes only when the bus has been read past it, since our outage is not the member's fault.
 */
public final class PoolCalls {

    /** A publish, and what is to be told of its fate. */
    public record Outgoing(Publish publish, Consumer<PublishResult> reply) {}

    /** Something that waits for answers. */
    interface Awaited {
        void timeIsUp();

        /** A minion that it has asked, and that the master knows. */
        @Nullable
        MinionId anyAsked();
    }

    final MasterProfile master;
    final Timers<Awaited> deadlines = new Timers<>();
    private final Supplier<Jid> freshJids;
    private final RandomGenerator random;
    private final Markers markers = new Markers();
    private final Backoff outages;
    private final List<Outgoing> outgoing = new ArrayList<>();
    private StreamStatus stream = StreamStatus.UNOPENED;
    private Instant now = Instant.EPOCH;
    private long nextNumber = 1;

    PoolCalls(MasterProfile master, Supplier<Jid> freshJids, RandomGenerator random) {
        this.master = master;
        this.freshJids = freshJids;
        this.random = random;
        this.outages = backoff(Duration.ofMillis(500), Duration.ofSeconds(10));
    }

    Backoff backoff(Duration first, Duration longest) {
        return new Backoff(first, longest, random);
    }

    Instant now() {
        return now;
    }

    void setTime(Instant time) {
        now = time;
    }

    boolean hasPassed(Instant time) {
        return !now.isBefore(time);
    }

    /** No question so far has this number, and every later one has this or a higher one. */
    long nextNumber() {
        return nextNumber;
    }

    long takeNumber() {
        return nextNumber++;
    }

    void advance(StreamStatus current) {
        stream = current;
        if (stream.isOpen()) {
            deadlines.takeDue(stream.heardUpTo()).forEach(Awaited::timeIsUp);
        }
    }

    void gap() {
        markers.forget();
    }

    boolean mayCall() {
        return stream.isOpen() && outages.allows(now);
    }

    /** Returns the JID of its answers. */
    Jid publish(Target target, Call call, Consumer<PublishResult> reply) {
        var publish = new Publish(Publish.Purpose.PING, freshJids.get(), target, call);
        send(publish, reply);
        return publish.jid();
    }

    private void send(Publish publish, Consumer<PublishResult> reply) {
        outgoing.add(new Outgoing(publish, result -> {
            if (result instanceof CallFailure) {
                outages.failed(now);
            } else {
                outages.reset();
            }
            reply.accept(result);
        }));
    }

    List<Outgoing> takeOutgoing() {
        Instant deadline = deadlines.next();
        if (deadline != null && markers.isDue(deadline, now) && mayCall()) {
            send(
                    markers.send(
                            freshJids.get(), requireNonNull(deadlines.nextKey()).anyAsked(), now),
                    markers::published);
        }
        List<Outgoing> taken = List.copyOf(outgoing);
        outgoing.clear();
        return taken;
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(
                Stream.of(outages.retryAt()),
                Stream.ofNullable(deadlines.next()).flatMap(deadline -> Stream.of(deadline, markers.next(deadline))));
    }
}
