package dev.saltbatch.batch.spec;

import java.time.Duration;

/**
 * How fast a batch may go.
 *
 * @param delay how long a refill waits after the first freed slot ({@code batch_delay})
 * @param rest how long each freed slot stays empty ({@code batch_wait})
 */
public record Pacing(WindowSize window, Duration delay, Duration rest) {}
