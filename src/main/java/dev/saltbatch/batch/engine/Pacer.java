package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.holds.SlotLimit;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Pacing;
import java.time.Instant;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The waits between refills: {@code batch_delay}, {@code batch_wait} and {@code waves}. */
final class Pacer implements SlotLimit {
    private static final Reason DELAYED = Reason.Code.BATCH_DELAY.because("Gathering returns before the next refill.");
    private static final Reason RESTING = Reason.Code.BATCH_WAIT.because("Freed slots are resting.");
    private static final Reason WAVE = Reason.Code.WAVE.because("Waiting for the wave to end.");

    private final BatchContext context;
    private final Stages stages;
    private final PriorityQueue<Instant> resting = new PriorityQueue<>();
    private @Nullable Instant firstFreedAt;

    Pacer(BatchContext context, Stages stages) {
        this.context = context;
        this.stages = stages;
        context.minions.all().stream()
                .map(Minion::finishedAt)
                .filter(Objects::nonNull)
                .forEach(resting::add);
    }

    void slotFreed() {
        resting.add(context.now());
        if (firstFreedAt == null) {
            firstFreedAt = context.now();
        }
    }

    void slotTaken() {
        firstFreedAt = null;
    }

    @Override
    public @Nullable Reason objection() {
        Pacing pacing = context.pacing();
        while (!resting.isEmpty() && context.hasPassed(resting.element().plus(pacing.rest()))) {
            resting.remove();
        }
        int running = context.minions.count(MinionState.RUNNING);
        boolean waves = context.spec.controls().waves();
        if (waves && running > context.minions.untouchedCount()) {
            return WAVE;
        }
        if (waves ? !resting.isEmpty() : running + resting.size() >= stages.window()) {
            return RESTING;
        }
        return firstFreedAt == null || context.hasPassed(firstFreedAt.plus(pacing.delay())) ? null : DELAYED;
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(
                Stream.ofNullable(resting.peek())
                        .map(freed -> freed.plus(context.pacing().rest())),
                Stream.ofNullable(firstFreedAt)
                        .map(freed -> freed.plus(context.pacing().delay())));
    }
}
