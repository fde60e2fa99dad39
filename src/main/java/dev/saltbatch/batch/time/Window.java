package dev.saltbatch.batch.time;

import java.time.Duration;
import java.time.Instant;

/** A time in which minions may start, from {@code start} up to but not including {@code end}. */
public record Window(Instant start, Instant end) {
    public boolean holds(Instant time) {
        return !time.isBefore(start) && time.isBefore(end);
    }

    public Duration length() {
        return Duration.between(start, end);
    }
}
