package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Learns what time to expect of each minion from earlier batches, and says when the batch should end. */
final class Forecast {
    /** Limits that leave the batch fewer slots than its window for a long time. */
    private static final Set<Reason.Code> NARROWING =
            EnumSet.of(Reason.Code.GROUP_LIMIT, Reason.Code.MAX_RUNNING, Reason.Code.STRICT_FAILURES);

    private final Scene scene;
    private final Stages stages;
    private final Lineup lineup;
    private boolean asked;
    private boolean learned;
    private @Nullable Instant end;
    private Counts madeFor = Counts.NONE;
    private Instant nextTime = Instant.EPOCH;

    Forecast(Scene scene, Stages stages, Lineup lineup) {
        this.scene = scene;
        this.stages = stages;
        this.lineup = lineup;
        this.learned = scene.startedAt() != null;
    }

    /** Asks for the minions' earlier times, once, as soon as it is known who they are. */
    void decide() {
        if (!asked && !isReady()) {
            asked = true;
            scene.pending.add(new Effect.LookUpTimes(
                    scene.roster.all().stream().map(Minion::id).toList()));
        }
    }

    Stream<Instant> wakeTimes() {
        return scene.roster.counts().equals(madeFor) ? Stream.empty() : Stream.of(nextTime);
    }

    boolean isReady() {
        return learned || scene.roster.all().isEmpty();
    }

    void learn(Map<MinionId, Duration> expected) {
        learned = true;
        expected.forEach((name, time) -> {
            Minion minion = requireNonNull(scene.roster.find(name));
            if (minion.state() == MinionState.PINGING) {
                minion.expect(time);
            } else if (minion.state() == MinionState.QUEUED && scene.startedAt() == null) {
                lineup.remove(minion); // its place depends on this
                minion.expect(time);
                lineup.add(minion);
            }
        });
    }

    /** It walks the whole fleet, so it is made anew only after a change, and the less often the larger that is. */
    @Nullable
    Instant end(BatchState state, @Nullable Reason whyIdle) {
        Counts counts = scene.roster.counts();
        if (state != BatchState.RUNNING) {
            end = null;
            madeFor = Counts.NONE;
        } else if (!counts.equals(madeFor) && scene.hasPassed(nextTime)) {
            madeFor = counts;
            nextTime = scene.now().plusMillis(1000 + counts.targeted() / 20);
            boolean narrowed = whyIdle != null && NARROWING.contains(whyIdle.code()) && counts.running() > 0;
            ToLongFunction<Minion> times = times();
            end = times == null
                    ? null
                    : scene.now().plus(schedule(times, narrowed ? counts.running() : Integer.MAX_VALUE));
        }
        return end;
    }

    /** Each minion's earlier time, scaled by how this run compares so far; or the average. None with nothing to go by. */
    private @Nullable ToLongFunction<Minion> times() {
        var taken = new LongSummaryStatistics();
        var expected = new LongSummaryStatistics();
        double tookNow = 1;
        double tookBefore = 1;
        for (Minion minion : scene.roster.all()) {
            Duration before = minion.expected();
            if (before != null) {
                expected.accept(before.toMillis());
            }
            if (minion.state() == MinionState.SUCCEEDED && !minion.late()) {
                long millis = Duration.between(requireNonNull(minion.startedAt()), requireNonNull(minion.finishedAt()))
                        .toMillis();
                taken.accept(millis);
                tookNow += before == null ? 0 : millis;
                tookBefore += before == null ? 0 : before.toMillis();
            }
        }
        double scale = tookNow / tookBefore;
        double usual = expected.getCount() > taken.getCount() ? expected.getAverage() * scale : taken.getAverage();
        return taken.getCount() + expected.getCount() == 0
                ? null
                : minion -> {
                    Duration before = minion.expected();
                    return Math.round(before == null ? usual : before.toMillis() * scale);
                };
    }

    private Duration schedule(ToLongFunction<Minion> times, int mostSlots) {
        var schedule = new Schedule(scene.pacing(), scene.spec.rollout().waves());
        for (Minion minion : scene.roster.holders()) {
            long whole = times.applyAsLong(minion);
            long spent = Duration.between(requireNonNull(minion.startedAt()), scene.now())
                    .toMillis();
            schedule.running(Math.max(whole / 10, whole - spent));
        }
        Iterator<Minion> queue = lineup.roughlyInOrder().iterator();
        for (Stages.Rest stage : stages.rest()) {
            for (int i = 0; i < stage.minions() && queue.hasNext(); i++) {
                schedule.start(times.applyAsLong(queue.next()), Math.min(mostSlots, stage.window()));
            }
            schedule.awaitAll();
        }
        return schedule.length();
    }
}
