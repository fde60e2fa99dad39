package dev.saltbatch.batch.time;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The time of the input that a batch is handling, and the times at which its parts want to be asked again. */
public final class BatchTime {
    private final List<Supplier<Stream<Instant>>> wakeTimes = new ArrayList<>();
    private Instant now;

    public BatchTime(Instant now) {
        this.now = now;
    }

    public Instant now() {
        return now;
    }

    public void set(Instant time) {
        now = time;
    }

    public boolean hasPassed(@Nullable Instant time) {
        return time != null && !time.isAfter(now);
    }

    /** A part that waits for a time says so once, when it is made. {@code times} is asked after each decision. */
    public void wakeAt(Supplier<Stream<Instant>> times) {
        wakeTimes.add(times);
    }

    public @Nullable Instant nextWake() {
        return wakeTimes.stream()
                .flatMap(Supplier::get)
                .filter(now::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
