package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.plan.DurationModel;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Learns what time to expect of each minion from earlier batches, and says when the batch should end. */
public final class Forecast {
    /** Limits that leave the batch fewer slots than its window for a long time. */
    private static final Set<Reason.Code> NARROWING =
            EnumSet.of(Reason.Code.GROUP_LIMIT, Reason.Code.MAX_RUNNING, Reason.Code.STRICT_FAILURES);

    private final BatchSpec spec;
    private final MinionTable minions;
    private final Steering steering;
    private final StartPolicy policy;
    private final PendingEffects pending;
    private final BatchTime time;
    private boolean asked;
    private boolean learned;
    private @Nullable Instant end;
    private Counts madeFor = Counts.NONE;
    private Instant nextTime = Instant.EPOCH;

    public Forecast(
            BatchSpec spec,
            MinionTable minions,
            Steering steering,
            StartPolicy policy,
            PendingEffects pending,
            BatchTime time) {
        this.spec = spec;
        this.minions = minions;
        this.steering = steering;
        this.policy = policy;
        this.pending = pending;
        this.time = time;
        this.learned = minions.startedAt() != null;
        time.wakeAt(this::wakeTimes);
    }

    /** Asks for the minions' earlier times, once, as soon as it is known who they are. */
    public void decide() {
        if (!asked && !isReady()) {
            asked = true;
            pending.add(new Effect.LookUpTimes(
                    minions.all().stream().map(Minion::id).toList()));
        }
    }

    private Stream<Instant> wakeTimes() {
        return minions.counts().equals(madeFor) ? Stream.empty() : Stream.of(nextTime);
    }

    /** The calendar has changed. */
    public void outdate() {
        madeFor = Counts.NONE;
    }

    public boolean isReady() {
        return learned || minions.all().isEmpty();
    }

    public void learn(Map<MinionId, Duration> expected) {
        learned = true;
        expected.forEach((name, length) -> {
            Minion minion = requireNonNull(minions.find(name));
            if (minion.state() == MinionState.PINGING) {
                minion.expect(length);
            } else if (minion.state() == MinionState.QUEUED && minions.startedAt() == null) {
                policy.queue.remove(minion); // its place depends on this
                minion.expect(length);
                policy.queue.add(minion);
            }
        });
    }

    /** Working it out visits every minion. So it is done only after a change, and less often for a larger batch. */
    public @Nullable Instant end(BatchState state, @Nullable Reason whyIdle) {
        Counts counts = minions.counts();
        if (state != BatchState.RUNNING || policy.pools.holdsTheBatch() || minions.hasBegunEarly()) {
            end = null;
            madeFor = Counts.NONE;
        } else if (!counts.equals(madeFor) && time.hasPassed(nextTime)) {
            madeFor = counts;
            nextTime = time.now().plusMillis(1000 + counts.targeted() / 20);
            boolean narrowed = whyIdle != null && NARROWING.contains(whyIdle.code()) && counts.running() > 0;
            ToLongFunction<Minion> times = times();
            end = times == null
                    ? null
                    : policy.openings.endOf(schedule(times, narrowed ? counts.running() : Integer.MAX_VALUE));
        }
        return end;
    }

    /** Each minion's earlier time, scaled by how this run compares so far; or the average. None with nothing to go by. */
    private @Nullable ToLongFunction<Minion> times() {
        var taken = new LongSummaryStatistics();
        var expected = new LongSummaryStatistics();
        double tookNow = 1;
        double tookBefore = 1;
        for (Minion minion : minions.all()) {
            Duration before = minion.expected();
            if (before != null) {
                expected.accept(before.toMillis());
            }
            if (minion.state() == MinionState.SUCCEEDED && !minion.job().isLate()) {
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
        var schedule = new DurationModel(steering.pacing(), spec.controls().waves());
        var remaining = new HashMap<MinionId, Long>();
        for (Minion minion : minions.holders()) {
            long whole = times.applyAsLong(minion);
            long spent = Duration.between(requireNonNull(minion.startedAt()), time.now())
                    .toMillis();
            long left = Math.max(whole / 10, whole - spent);
            schedule.occupyUntil(left);
            remaining.put(minion.id(), left);
        }
        Iterator<Minion> queue = policy.queue.roughlyInOrder().iterator();
        int waits = 0;
        for (Stages.Rest stage : policy.stages.rest()) {
            for (int i = 0; i < stage.minions() && queue.hasNext(); i++) {
                schedule.start(times.applyAsLong(queue.next()), Math.min(mostSlots, stage.window()));
            }
            schedule.awaitAll();
            waits += queue.hasNext() ? 1 : 0;
        }
        waits += spec.hasFirstRules() ? 0 : 1; // after the last stage
        List<PoolGroup> pools = policy.pools.claim().groups();
        if (!pools.isEmpty()) {
            policy.queue.roughlyInOrder().forEach(minion -> remaining.put(minion.id(), times.applyAsLong(minion)));
        }
        return schedule.lengthWithin(pools, remaining, steering.pacing())
                .plus(spec.controls().monitoring().waitsOf(waits));
    }
}
