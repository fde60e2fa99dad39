package dev.saltbatch.lab;

import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Waits for conditions. The limit is only there to end a test that hangs. */
public final class Patience {
    public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("patience", 120));

    private Patience() {}

    public static void until(Callable<Boolean> condition) {
        until(condition, met -> met);
    }

    public static <T> T until(Callable<T> value, Predicate<? super T> condition) {
        return await().atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .until(value, condition);
    }
}
