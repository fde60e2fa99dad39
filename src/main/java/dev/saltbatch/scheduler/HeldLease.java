package dev.saltbatch.scheduler;

import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** One replica's hold on one master, from taking the lease to losing it or giving it up. Shared between threads. */
final class HeldLease {
    private final Lease lease;
    private final InstantSource clock;
    private final Inbox inbox = new Inbox();
    private volatile Instant validUntil;
    private volatile @Nullable Instant handOverBy;
    private volatile boolean ended;

    HeldLease(Lease lease, Instant validUntil, InstantSource clock) {
        this.lease = lease;
        this.validUntil = validUntil;
        this.clock = clock;
    }

    Lease lease() {
        return lease;
    }

    Inbox inbox() {
        return inbox;
    }

    void extend(Instant until) {
        validUntil = until;
    }

    /** Whether no other replica can have taken the master yet. False for a process that has just been thawed. */
    boolean isValid() {
        return !ended && clock.instant().isBefore(validUntil);
    }

    /** Asks the loop to settle its calls and release the lease. */
    void handOver(Instant by) {
        if (handOverBy == null) {
            handOverBy = by;
            inbox.wake();
        }
    }

    @Nullable
    Instant handOverBy() {
        return handOverBy;
    }

    void end() {
        ended = true;
        inbox.wake();
    }

    boolean hasEnded() {
        return ended;
    }
}
