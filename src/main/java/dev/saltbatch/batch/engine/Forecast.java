package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.plan.DurationModel;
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

    private final BatchContext context;
    private final Stages stages;
    private final SlotQueue slotQueue;
    private boolean asked;
    private boolean learned;
    private @Nullable Instant end;
    private Counts madeFor = Counts.NONE;
    private Instant nextTime = Instant.EPOCH;

    Forecast(BatchContext context, Stages stages, SlotQueue slotQueue) {
        this.context = context;
        this.stages = stages;
        this.slotQueue = slotQueue;
        this.learned = context.startedAt() != null;
    }

    /** Asks for the minions' earlier times, once, as soon as it is known who they are. */
    void decide() {
        if (!asked && !isReady()) {
            asked = true;
            context.pending.add(new Effect.LookUpTimes(
                    context.minions.all().stream().map(Minion::id).toList()));
        }
    }

    Stream<Instant> wakeTimes() {
        return context.minions.counts().equals(madeFor) ? Stream.empty() : Stream.of(nextTime);
    }

    /** The calendar has changed. */
    void outdate() {
        madeFor = Counts.NONE;
    }

    boolean isReady() {
        return learned || context.minions.all().isEmpty();
    }

    void learn(Map<MinionId, Duration> expected) {
        learned = true;
        expected.forEach((name, time) -> {
            Minion minion = requireNonNull(context.minions.find(name));
            if (minion.state() == MinionState.PINGING) {
                minion.expect(time);
            } else if (minion.state() == MinionState.QUEUED && context.startedAt() == null) {
                slotQueue.remove(minion); // its place depends on this
                minion.expect(time);
                slotQueue.add(minion);
            }
        });
    }

    /** Working it out visits every minion. So it is done only after a change, and less often for a larger batch. */
    @Nullable
    Instant end(BatchState state, @Nullable Reason whyIdle) {
        Counts counts = context.minions.counts();
        if (state != BatchState.RUNNING) {
            end = null;
            madeFor = Counts.NONE;
        } else if (!counts.equals(madeFor) && context.hasPassed(nextTime)) {
            madeFor = counts;
            nextTime = context.now().plusMillis(1000 + counts.targeted() / 20);
            boolean narrowed = whyIdle != null && NARROWING.contains(whyIdle.code()) && counts.running() > 0;
            ToLongFunction<Minion> times = times();
            end = times == null
                    ? null
                    : context.startTimes.endOf(schedule(times, narrowed ? counts.running() : Integer.MAX_VALUE));
        }
        return end;
    }

    /** Each minion's earlier time, scaled by how this run compares so far; or the average. None with nothing to go by. */
    private @Nullable ToLongFunction<Minion> times() {
        var taken = new LongSummaryStatistics();
        var expected = new LongSummaryStatistics();
        double tookNow = 1;
        double tookBefore = 1;
        for (Minion minion : context.minions.all()) {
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
        var schedule =
                new DurationModel(context.pacing(), context.spec.controls().waves());
        for (Minion minion : context.minions.holders()) {
            long whole = times.applyAsLong(minion);
            long spent = Duration.between(requireNonNull(minion.startedAt()), context.now())
                    .toMillis();
            schedule.running(Math.max(whole / 10, whole - spent));
        }
        Iterator<Minion> queue = slotQueue.roughlyInOrder().iterator();
        int waits = 0;
        for (Stages.Rest stage : stages.rest()) {
            for (int i = 0; i < stage.minions() && queue.hasNext(); i++) {
                schedule.start(times.applyAsLong(queue.next()), Math.min(mostSlots, stage.window()));
            }
            schedule.awaitAll();
            waits += queue.hasNext() ? 1 : 0;
        }
        return schedule.length()
                .plus(context.spec
                        .controls()
                        .monitors()
                        .stageWait()
                        .multipliedBy(waits + (context.spec.hasFirstRules() ? 0 : 1)));
    }
}
