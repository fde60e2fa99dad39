package dev.saltbatch.batch;

import java.time.Instant;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The waits between refills: {@code batch_delay}, {@code batch_wait} and {@code waves}. */
final class Pacer implements Limit {
    private static final Reason DELAYED = Reason.Code.BATCH_DELAY.because("Gathering returns before the next refill.");
    private static final Reason RESTING = Reason.Code.BATCH_WAIT.because("Freed slots are resting.");
    private static final Reason WAVE = Reason.Code.WAVE.because("Waiting for the wave to end.");

    private final Scene scene;
    private final Stages stages;
    private final PriorityQueue<Instant> resting = new PriorityQueue<>();
    private @Nullable Instant firstFreedAt;

    Pacer(Scene scene, Stages stages) {
        this.scene = scene;
        this.stages = stages;
        scene.roster.all().stream()
                .map(Minion::finishedAt)
                .filter(Objects::nonNull)
                .forEach(resting::add);
    }

    void slotFreed() {
        resting.add(scene.now());
        if (firstFreedAt == null) {
            firstFreedAt = scene.now();
        }
    }

    void slotTaken() {
        firstFreedAt = null;
    }

    @Override
    public @Nullable Reason objection() {
        Pacing pacing = scene.pacing();
        while (!resting.isEmpty() && scene.hasPassed(resting.element().plus(pacing.rest()))) {
            resting.remove();
        }
        int running = scene.roster.count(MinionState.RUNNING);
        boolean waves = scene.spec.rollout().waves();
        if (waves && running > scene.roster.untouchedCount()) {
            return WAVE;
        }
        if (waves ? !resting.isEmpty() : running + resting.size() >= stages.window()) {
            return RESTING;
        }
        return firstFreedAt == null || scene.hasPassed(firstFreedAt.plus(pacing.delay())) ? null : DELAYED;
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(
                Stream.ofNullable(resting.peek())
                        .map(freed -> freed.plus(scene.pacing().rest())),
                Stream.ofNullable(firstFreedAt)
                        .map(freed -> freed.plus(scene.pacing().delay())));
    }
}
