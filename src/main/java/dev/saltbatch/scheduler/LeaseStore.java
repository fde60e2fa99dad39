package dev.saltbatch.scheduler;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The replicas and their leases. Expiry is by the database's clock. */
public interface LeaseStore {
    /**
     * What a renewal found.
     *
     * @param number below 1000, and no other live replica's
     * @param peers the live replicas that have the same masters, this one included
     * @param taken the masters that another replica holds
     */
    record Standing(int number, int peers, Set<Lease> held, Set<String> taken) {}

    /** Extends the replica's life and every lease that nobody has taken from it. */
    Standing renew(String replica, List<String> masters, Duration term);

    /** Takes a master that is free, expired or already this replica's, under a new epoch. */
    Optional<Lease> acquire(String master, String replica, Duration term);

    void release(Lease lease);

    void leave(String replica);
}
