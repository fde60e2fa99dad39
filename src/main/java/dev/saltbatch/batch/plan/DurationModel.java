package dev.saltbatch.batch.plan;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.Pacing;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BinaryOperator;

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

    /** Others go ahead of a minion that waits for its pool, so the slowest pool sets the length unless the window does. */
    public Duration lengthWithin(List<PoolGroup> pools, Map<MinionId, Long> remaining, Pacing pacing) {
        return pools.stream()
                .map(pool -> pool.timeFor(remaining, pacing))
                .reduce(length(), BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    public Duration length() {
        return Duration.ofMillis(end);
    }
}
