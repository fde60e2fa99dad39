package dev.saltbatch.scheduler;

import dev.saltbatch.salt.StreamMonitor;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Carries work from any thread to one master's loop, in order. When it is full, the stream's
 * reader waits. But a master keeps unread events in its own memory, so if the loop takes nothing for a while, as when the
 * database is away, events are dropped and reported as missed.
 */
final class Inbox implements StreamMonitor.Inbox {
    private static final long CAPACITY_BYTES = 64L << 20;
    private static final int BYTES_PER_ITEM = 200;
    private static final long BYTES_PER_TURN = 8L << 20;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private record Item(Runnable work, int bytes) {}

    private final Deque<Item> items = new ArrayDeque<>();
    private long bytes;
    private boolean dropping;
    private boolean woken;

    /** For replies, which the calls in flight bound. */
    @Override
    public synchronized void add(Runnable work) {
        items.add(new Item(work, 0));
        wake();
    }

    /** For events. It may block. */
    @Override
    public synchronized void offer(Runnable work, int eventBytes, Runnable ifDropped) {
        int size = (int) Math.min(eventBytes, CAPACITY_BYTES / 2); // or the largest return could never fit

        awaitRoom(size + BYTES_PER_ITEM);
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

    private void awaitRoom(int size) {
        long end = System.nanoTime() + LONGEST_WAIT.toNanos();
        try {
            for (long left = LONGEST_WAIT.toNanos();
                    !dropping && bytes + size > CAPACITY_BYTES && left > 0;
                    left = end - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException streamClosed) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized List<Runnable> take(int most) {
        woken = false;
        var taken = new ArrayList<Runnable>();
        long enough = bytes - BYTES_PER_TURN;
        while (taken.size() < most && bytes > enough && !items.isEmpty()) {
            Item item = items.remove();
            bytes -= item.bytes();
            taken.add(item.work());
        }
        notifyAll();
        return taken;
    }

    @Override
    public synchronized boolean isEmpty() {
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
