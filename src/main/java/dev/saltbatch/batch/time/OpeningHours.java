package dev.saltbatch.batch.time;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A calendar's windows for the coming year or so, in order. No two of them touch. */
public record OpeningHours(List<Window> windows) {
    public static final OpeningHours NEVER = new OpeningHours(List.of());

    /** The windows that have not closed by then. */
    public Stream<Window> from(Instant time) {
        return windows.stream().dropWhile(window -> !window.end().isAfter(time));
    }

    public Optional<Window> at(Instant time) {
        return from(time).findFirst().filter(window -> window.holds(time));
    }

    /** The first moment from {@code time} on at which a window is open, and stays so for {@code needed}. */
    public Optional<Instant> firstStart(Instant time, Duration needed) {
        return from(time)
                .flatMap(window -> Stream.of(window.start().isAfter(time) ? window.start() : time)
                        .filter(start -> !start.plus(needed).isAfter(window.end())))
                .findFirst();
    }

    /** When work of that length ends, if it begins at {@code time} and rests while no window is open. */
    public Optional<Instant> endOf(Instant time, Duration work) {
        Duration left = work;
        for (Window window : from(time).toList()) {
            Instant start = window.start().isAfter(time) ? window.start() : time;
            if (!start.plus(left).isAfter(window.end())) {
                return Optional.of(start.plus(left));
            }
            left = left.minus(Duration.between(start, window.end()));
        }
        return Optional.empty();
    }
}
