package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.time.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The deadlines after which a minion counts as down or timed out. One passes only when the bus has been read past it: the answer that it waits
 * for may be lying unread in a slow stream.
 */
final class Deadlines {
    private static final Duration BETWEEN_MARKERS = Duration.ofSeconds(1);

    /** On a busy bus, a lost echo shows only when a later one arrives. */
    private static final Duration BEFORE_REPEATING = Duration.ofSeconds(10);

    /** What is awaited. */
    enum Kind {
        PRESENCE,
        ANSWER,
        JOB,
        RESTART
    }

    /** The presence deadline is no one minion's. */
    record Deadline(Kind kind, @Nullable Minion minion) {}

    private final BatchContext context;
    private final Timers<Deadline> timers = new Timers<>();
    private Instant markedAt = Instant.EPOCH;
    private boolean markerOut;
    private boolean markerMatchedNobody;
    private @Nullable Instant awaited;

    Deadlines(BatchContext context) {
        this.context = context;
    }

    void set(Kind kind, @Nullable Minion minion, Instant at) {
        timers.set(new Deadline(kind, minion), at);
    }

    boolean isSet(Kind kind, @Nullable Minion minion) {
        return timers.isSet(new Deadline(kind, minion));
    }

    void clear(Kind kind, @Nullable Minion minion) {
        timers.clear(new Deadline(kind, minion));
    }

    List<Deadline> takePassed() {
        return context.stream().isOpen() ? timers.takeDue(context.stream().heardUpTo()) : List.of();
    }

    /**
     * Publishes a marker if a deadline is due and nothing sent since is on its way back. A marker is a probe for no
     * job: every account may send one, and its echo moves {@link StreamStatus#heardUpTo}.
     */
    void decide() {
        Instant next = timers.next();
        awaited = next != null && next.isAfter(context.stream().heardUpTo()) ? next : null;
        if (awaited == null || markerOut || !context.hasPassed(awaited)) {
            return;
        }
        if (context.mayCall() && context.hasPassed(nextMarker(awaited))) {
            Jid jid = context.freshJid();
            context.pending.publish(
                    new Publish(Publish.Purpose.MARKER, jid, markerTarget(), Call.of(Call.FIND_JOB, "0")));
            markedAt = context.now();
            markerOut = true;
        }
    }

    private Instant nextMarker(Instant deadline) {
        return markedAt.plus(markedAt.isBefore(deadline) ? BETWEEN_MARKERS : BEFORE_REPEATING);
    }

    Stream<Instant> wakeTimes() {
        return awaited == null ? Stream.empty() : Stream.of(awaited, nextMarker(awaited));
    }

    private Target markerTarget() {
        Minion minion = requireNonNull(timers.nextKey()).minion();
        if (minion == null) {
            minion = context.minions.all().stream()
                    .filter(candidate -> candidate.state() != MinionState.DOWN)
                    .findFirst()
                    .orElse(null);
        }
        return minion == null || markerMatchedNobody ? Target.EVERYONE : Target.listing(List.of(minion.id()));
    }

    void markerPublished(Publish marker, PublishResult result) {
        context.pending.add(new Effect.Forget(marker.jid()));
        markerOut = false;
        markerMatchedNobody = result instanceof PublishResult.Accepted accepted && !accepted.onBus();
        if (markerMatchedNobody) {
            forgetMarker();
        }
    }

    /** The last marker's echo may never come. */
    void forgetMarker() {
        markedAt = Instant.EPOCH;
    }

    @Nullable
    Instant awaited() {
        return awaited;
    }
}
