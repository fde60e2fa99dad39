package dev.saltbatch.batch.time;

import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;

/** Spaces out the tries of something that keeps failing: doubling waits, with jitter and a ceiling. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private final RandomGenerator random;
    private int failures;
    private Instant retryAt = Instant.EPOCH;

    public Backoff(Duration first, Duration longest, RandomGenerator random) {
        this.first = first;
        this.longest = longest;
        this.random = random;
    }

    /** Failures during a wait belong to the try that caused it, and do not lengthen it. */
    public void failed(Instant now) {
        if (allows(now)) {
            long millis = Math.min(longest.toMillis(), first.toMillis() << Math.min(failures++, 20));
            retryAt = now.plusMillis(millis / 2 + random.nextLong(millis / 2 + 1));
        }
    }

    public void reset() {
        failures = 0;
        retryAt = Instant.EPOCH;
    }

    public boolean allows(Instant now) {
        return !now.isBefore(retryAt);
    }

    public Instant retryAt() {
        return retryAt;
    }
}
