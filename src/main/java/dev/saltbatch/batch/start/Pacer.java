package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Pacing;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Instant;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The waits between refills: {@code batch_delay}, {@code batch_wait} and {@code waves}. */
final class Pacer implements StartRule {
    private static final Reason DELAYED = Reason.Code.BATCH_DELAY.because("Gathering returns before the next refill.");
    private static final Reason RESTING = Reason.Code.BATCH_WAIT.because("Freed slots are resting.");
    private static final Reason WAVE = Reason.Code.WAVE.because("Waiting for the wave to end.");

    private final boolean waves;
    private final MinionTable minions;
    private final Steering steering;
    private final Stages stages;
    private final BatchTime time;
    private final PriorityQueue<Instant> resting = new PriorityQueue<>();
    private @Nullable Instant firstFreedAt;
    private boolean isIdle;

    Pacer(boolean waves, MinionTable minions, Steering steering, Stages stages, BatchTime time) {
        this.waves = waves;
        this.minions = minions;
        this.steering = steering;
        this.stages = stages;
        this.time = time;
        minions.all().stream().map(Minion::finishedAt).filter(Objects::nonNull).forEach(resting::add);
        time.wakeAt(this::wakeTimes);
    }

    @Override
    public void slotFreed(Minion minion) {
        if (minion.finishedAt() != null) {
            resting.add(time.now());
            firstFreedAt = requireNonNullElse(firstFreedAt, time.now());
        }
    }

    @Override
    public void slotTaken(Minion minion) {
        firstFreedAt = null;
    }

    @Override
    public void windowFilled(@Nullable Reason whyIdle) {
        isIdle = whyIdle != null;
    }

    @Override
    public @Nullable Reason objection() {
        Pacing pacing = steering.pacing();
        while (!resting.isEmpty() && time.hasPassed(resting.element().plus(pacing.rest()))) {
            resting.remove();
        }
        int running = minions.count(MinionState.RUNNING);

        if (waves && running > minions.untouchedCount()) {
            return WAVE;
        }
        if (waves ? !resting.isEmpty() : running + resting.size() >= stages.window()) {
            return RESTING;
        }
        return firstFreedAt == null || time.hasPassed(firstFreedAt.plus(pacing.delay())) ? null : DELAYED;
    }

    private Stream<Instant> wakeTimes() {
        return !isIdle
                ? Stream.empty()
                : Stream.concat(
                        Stream.ofNullable(resting.peek())
                                .map(freed -> freed.plus(steering.pacing().rest())),
                        Stream.ofNullable(firstFreedAt)
                                .map(freed -> freed.plus(steering.pacing().delay())));
    }
}
