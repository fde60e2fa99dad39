package dev.saltbatch.scheduler;

import dev.saltbatch.fleet.Timeline;
import java.time.Instant;
import java.util.PriorityQueue;

/** A clock that jumps from one scheduled action to the next. */
final class VirtualTime implements Timeline {
    private record Action(long at, long order, Runnable work) implements Comparable<Action> {
        @Override
        public int compareTo(Action other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Action> actions = new PriorityQueue<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private long made;

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public void after(long millis, Runnable action) {
        actions.add(new Action(now.toEpochMilli() + Math.max(0, millis), made++, action));
    }

    void runUntil(Instant end) {
        long last = end.toEpochMilli();
        while (!actions.isEmpty() && actions.element().at() <= last) {
            Action next = actions.remove();
            now = Instant.ofEpochMilli(next.at());
            next.work().run();
        }
        now = end;
    }
}
