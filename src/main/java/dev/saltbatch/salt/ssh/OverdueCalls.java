package dev.saltbatch.salt.ssh;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.salt.api.CallFailed;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A salt-ssh call that we give up holds its thread in salt-api until the job ends. So it is kept open and counted, and
 * no new call is made while there are too many of them.
 */
final class OverdueCalls {
    static final Duration KEPT_OPEN = Duration.ofHours(2);

    private final int most;
    private final Executor threads;
    private final AtomicInteger count = new AtomicInteger();

    OverdueCalls(int most, Executor threads) {
        this.most = most;
        this.threads = threads;
    }

    /** Blocks for at most that time. Throws {@link CallFailed}. */
    <T> T within(Duration timeout, Supplier<T> call) {
        if (count.get() >= most) {
            throw CallFailed.notSent("salt-api is still at work on " + count
                    + " salt-ssh calls whose time is up. End those jobs on their hosts, or restart salt-api.");
        }
        CompletableFuture<T> reply = CompletableFuture.supplyAsync(call, threads);
        try {
            return reply.copy()
                    .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            count.incrementAndGet();
            var unused = reply.whenComplete((late, failure) -> count.decrementAndGet());
            throw CallFailed.unreachable(
                    CallFailure.Kind.UNKNOWN, "salt-api gave no answer within " + Text.seconds(timeout) + ".");
        }
    }
}
