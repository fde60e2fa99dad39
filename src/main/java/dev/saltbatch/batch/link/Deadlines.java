package dev.saltbatch.batch.link;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.time.BatchTime;
import dev.saltbatch.batch.time.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The deadlines after which a minion counts as down or timed out. One passes only when the bus has been read past it: the answer that it waits
 * for may be lying unread in a slow stream.
 */
public final class Deadlines {
    private static final Duration BETWEEN_MARKERS = Duration.ofSeconds(1);

    /** On a busy bus, a lost echo shows only when a later one arrives. */
    private static final Duration BEFORE_REPEATING = Duration.ofSeconds(10);

    /** What is awaited. */
    public enum Kind {
        PRESENCE,
        ANSWER,
        JOB,
        RESTART
    }

    /** The presence deadline is no one minion's. */
    private record Deadline(Kind kind, @Nullable Minion minion) {}

    private final MinionTable minions;
    private final MasterLink link;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Timers<Deadline> timers = new Timers<>();
    private Instant markedAt = Instant.EPOCH;
    private boolean markerOut;
    private boolean markerMatchedNobody;
    private @Nullable Instant awaited;

    public Deadlines(MinionTable minions, MasterLink link, PendingEffects pending, BatchTime time) {
        this.minions = minions;
        this.link = link;
        this.pending = pending;
        this.time = time;
        time.wakeAt(this::wakeTimes);
    }

    public void set(Kind kind, @Nullable Minion minion, Instant at) {
        timers.set(new Deadline(kind, minion), at);
    }

    public boolean isSet(Kind kind, @Nullable Minion minion) {
        return timers.isSet(new Deadline(kind, minion));
    }

    public void clear(Kind kind, @Nullable Minion minion) {
        timers.clear(new Deadline(kind, minion));
    }

    public void takePassed(Runnable ofPing, BiConsumer<Kind, Minion> ofMinion) {
        for (Deadline passed :
                link.stream().isOpen() ? timers.takeDue(link.stream().heardUpTo()) : List.<Deadline>of()) {
            if (passed.minion == null) {
                ofPing.run();
            } else {
                ofMinion.accept(passed.kind, passed.minion);
            }
        }
    }

    /**
     * Publishes a marker if a deadline is due and nothing sent since is on its way back. A marker is a probe for no
     * job: every account may send one, and its echo moves {@link StreamStatus#heardUpTo}.
     */
    public void decide() {
        Instant next = timers.next();
        awaited = next != null && next.isAfter(link.stream().heardUpTo()) ? next : null;
        if (awaited == null || markerOut || !time.hasPassed(awaited)) {
            return;
        }
        if (link.mayCall() && time.hasPassed(nextMarker(awaited))) {
            Jid jid = link.freshJid();
            pending.publish(new Publish(Publish.Purpose.MARKER, jid, markerTarget(), Call.of(Call.FIND_JOB, "0")));
            markedAt = time.now();
            markerOut = true;
        }
    }

    private Instant nextMarker(Instant deadline) {
        return markedAt.plus(markedAt.isBefore(deadline) ? BETWEEN_MARKERS : BEFORE_REPEATING);
    }

    private Stream<Instant> wakeTimes() {
        return awaited == null ? Stream.empty() : Stream.of(awaited, nextMarker(awaited));
    }

    private Target markerTarget() {
        Minion minion = requireNonNull(timers.nextKey()).minion();
        if (minion == null) {
            minion = minions.all().stream()
                    .filter(candidate -> candidate.state() != MinionState.DOWN)
                    .findFirst()
                    .orElse(null);
        }
        return minion == null || markerMatchedNobody ? Target.EVERYONE : Target.listing(List.of(minion.id()));
    }

    public void markerPublished(Publish marker, PublishResult result) {
        pending.add(new Effect.Forget(marker.jid()));
        markerOut = false;
        markerMatchedNobody = result instanceof PublishResult.Accepted accepted && !accepted.onBus();
        if (markerMatchedNobody) {
            forgetMarker();
        }
    }

    /** The last marker's echo may never come. */
    public void forgetMarker() {
        markedAt = Instant.EPOCH;
    }

    public @Nullable Instant awaited() {
        return awaited;
    }
}
