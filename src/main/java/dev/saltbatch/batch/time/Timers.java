package dev.saltbatch.batch.time;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** At most one time for each key, kept in order, so that finding what is due costs only what is due. */
public final class Timers<K> {
    private record Timer<K>(Instant at, long order, K key) {}

    private final Map<K, Timer<K>> byKey = new HashMap<>();
    private final TreeSet<Timer<K>> byTime =
            new TreeSet<>(Comparator.<Timer<K>, Instant>comparing(Timer::at).thenComparingLong(Timer::order));
    private long made;

    public void set(K key, Instant at) {
        clear(key);
        var timer = new Timer<>(at, made++, key);
        byKey.put(key, timer);
        byTime.add(timer);
    }

    public void clear(K key) {
        Timer<K> timer = byKey.remove(key);
        if (timer != null) {
            byTime.remove(timer);
        }
    }

    public boolean isSet(K key) {
        return byKey.containsKey(key);
    }

    public boolean isDue(K key, Instant now) {
        Timer<K> timer = byKey.get(key);
        return timer != null && !timer.at().isAfter(now);
    }

    public @Nullable Instant next() {
        return byTime.isEmpty() ? null : byTime.first().at();
    }

    @Nullable
    public K nextKey() {
        return byTime.isEmpty() ? null : byTime.first().key();
    }

    /** Removes and returns the keys whose time is not after {@code now}, earliest first. */
    public List<K> takeDue(Instant now) {
        var due = new ArrayList<K>();
        while (!byTime.isEmpty() && !byTime.first().at().isAfter(now)) {
            K key = byTime.first().key();
            clear(key);
            due.add(key);
        }
        return due;
    }
}
