package dev.saltbatch.batch.plan;

import dev.saltbatch.batch.spec.Pacing;
import java.time.Duration;
import java.util.PriorityQueue;

/** Works out when minions would end if each took the time expected of it. Times are milliseconds from now. */
public final class DurationModel {
    private final PriorityQueue<Long> slotsFreeAt = new PriorityQueue<>();
    private final long gap;
    private final boolean waves;
    private long floor;
    private long end;

    public DurationModel(Pacing pacing, boolean waves) {
        this.gap = Math.max(pacing.delay().toMillis(), pacing.rest().toMillis());
        this.waves = waves;
    }

    public void start(long millis, int window) {
        if (waves && slotsFreeAt.size() >= window) {
            awaitAll();
        }
        while (slotsFreeAt.size() >= window) {
            floor = Math.max(floor, slotsFreeAt.remove() + gap);
        }
        occupyUntil(floor + millis);
    }

    /** Also for a minion that holds a slot already. */
    public void occupyUntil(long time) {
        slotsFreeAt.add(time);
        end = Math.max(end, time);
    }

    /** As at the end of a stage. */
    public void awaitAll() {
        floor = slotsFreeAt.isEmpty() ? floor : end + gap;
        slotsFreeAt.clear();
    }

    public Duration length() {
        return Duration.ofMillis(end);
    }
}
