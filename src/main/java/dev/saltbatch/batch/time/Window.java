package dev.saltbatch.batch.time;

import java.time.Duration;
import java.time.Instant;

/** An opening of a calendar, from {@code start} up to but not including {@code end}. The API has released it under this name. */
public record Window(Instant start, Instant end) {
    public boolean holds(Instant time) {
        return !time.isBefore(start) && time.isBefore(end);
    }

    public Duration length() {
        return Duration.between(start, end);
    }
}
