package dev.saltbatch.setup;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import org.springframework.stereotype.Component;

/** The wall clock, except that it never runs backwards or slower than real time: leases and deadlines rely on that. */
@Component
final class SteadyClock implements InstantSource {
    private Instant origin = Instant.now();
    private long originNanos = System.nanoTime();

    @Override
    public synchronized Instant instant() {
        Instant wall = Instant.now();
        long nanos = System.nanoTime();
        Instant steady = origin.plusNanos(nanos - originNanos);
        if (wall.isAfter(steady)) {
            origin = wall;
            originNanos = nanos;
            steady = wall;
        }
        return steady.truncatedTo(ChronoUnit.MICROS); // what PostgreSQL keeps
    }
}
