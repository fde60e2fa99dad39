package dev.saltbatch.batch.link;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.time.BatchTime;
import dev.saltbatch.batch.time.Timers;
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
    private final Markers markers = new Markers();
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

    /** Publishes a marker if a deadline needs one. */
    public void decide() {
        Instant next = timers.next();
        awaited = next != null && next.isAfter(link.stream().heardUpTo()) ? next : null;
        if (awaited != null && markers.isDue(awaited, time.now()) && link.mayCall()) {
            pending.publish(markers.send(link.freshJid(), markerTarget(), time.now()));
        }
    }

    private Stream<Instant> wakeTimes() {
        return awaited == null ? Stream.empty() : Stream.of(awaited, markers.next(awaited));
    }

    private @Nullable MinionId markerTarget() {
        return Stream.concat(
                        Stream.ofNullable(requireNonNull(timers.nextKey()).minion()),
                        minions.all().stream().filter(candidate -> candidate.state() != MinionState.DOWN))
                .map(Minion::id)
                .findFirst()
                .orElse(null);
    }

    public void markerPublished(Publish marker, PublishResult result) {
        pending.add(new Effect.Forget(marker.jid()));
        markers.published(result);
    }

    public void forgetMarker() {
        markers.forget();
    }

    public @Nullable Instant awaited() {
        return awaited;
    }
}
