package dev.saltbatch.scheduler;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Carries work from any thread to one master's loop, in order. The stream is always drained, because a master keeps
 * unread events in its own memory: what does not fit here is dropped, and reported as missed.
 */
final class Inbox {
    private static final long CAPACITY_BYTES = 64L << 20;
    private static final int BYTES_PER_ITEM = 200;

    private record Item(Runnable work, int bytes) {}

    private final Deque<Item> items = new ArrayDeque<>();
    private long bytes;
    private boolean dropping;
    private boolean woken;

    /** For replies, which the calls in flight bound. */
    synchronized void add(Runnable work) {
        items.add(new Item(work, 0));
        wake();
    }

    synchronized void offer(Runnable work, int size, Runnable ifDropped) {
        boolean fits = bytes + size + BYTES_PER_ITEM <= (dropping ? CAPACITY_BYTES / 2 : CAPACITY_BYTES);
        if (fits == dropping) {
            add(ifDropped); // at both ends of the gap: a cache read for its start cannot cover its end
        }
        dropping = !fits;
        if (fits) {
            items.add(new Item(work, size + BYTES_PER_ITEM));
            bytes += size + BYTES_PER_ITEM;
            wake();
        }
    }

    synchronized List<Runnable> take(int most) {
        woken = false;
        var taken = new ArrayList<Runnable>();
        while (taken.size() < most && !items.isEmpty()) {
            Item item = items.remove();
            bytes -= item.bytes();
            taken.add(item.work());
        }
        return taken;
    }

    synchronized boolean isEmpty() {
        return items.isEmpty();
    }

    synchronized void wake() {
        woken = true;
        notifyAll();
    }

    synchronized boolean isWoken() {
        return woken;
    }

    /** Returns when there is something new, or after {@code most}. */
    synchronized void await(Duration most) throws InterruptedException {
        long end = System.nanoTime() + most.toNanos();
        for (long left = most.toNanos(); !woken && left > 0; left = end - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
