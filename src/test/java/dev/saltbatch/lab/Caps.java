package dev.saltbatch.lab;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs pieces of work, and fails one that spins or fills the heap. The caps count a thread's own processor time and allocations, so a
 * busy machine does not move them, and they are far above what any bounded input needs.
 */
public final class Caps implements AutoCloseable {
    private static final Duration MOST_TIME = Duration.ofSeconds(Long.getLong("caps.seconds", 20));
    private static final long MOST_BYTES = 8L << 30;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private volatile Thread thread;
    private final ExecutorService worker = Executors.newSingleThreadExecutor(work -> {
        thread = new Thread(work, "capped");
        thread.setDaemon(true);
        return thread;
    });

    public Caps() {
        worker.execute(() -> {});
    }

    public static void hold(Runnable work) {
        try (var caps = new Caps()) {
            caps.run(work);
        }
    }

    /** Returns the processor time that it took. */
    public Duration run(Runnable work) {
        long time = THREADS.getThreadCpuTime(thread.getId());
        long bytes = THREADS.getThreadAllocatedBytes(thread.getId());
        Future<?> result = worker.submit(work);
        while (true) {
            boolean ended = hasEnded(result);
            Duration used = Duration.ofNanos(THREADS.getThreadCpuTime(thread.getId()) - time);
            long allocated = THREADS.getThreadAllocatedBytes(thread.getId()) - bytes;
            if (used.compareTo(MOST_TIME) > 0 || allocated > MOST_BYTES) {
                var over = new AssertionError("It has used " + used + " and allocated " + (allocated >> 20) + " MiB.");
                over.setStackTrace(thread.getStackTrace());
                throw over;
            }
            if (ended) {
                return used;
            }
        }
    }

    private static boolean hasEnded(Future<?> result) {
        try {
            result.get(100, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException notYet) {
            return false;
        } catch (ExecutionException | InterruptedException e) {
            throw new AssertionError(e.getCause() == null ? e : e.getCause());
        }
    }

    @Override
    public void close() {
        worker.shutdownNow();
    }
}
