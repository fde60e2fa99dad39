package dev.saltbatch.metrics;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionState;
import java.util.Map;

/** What the database says about a master at this moment. It blocks. */
public interface BatchStatistics {

    /**
     * One master's figures.
     *
     * @param batches the unfinished ones
     * @param minions those of the unfinished batches
     * @param setAside the batches that cannot be run
     * @param owned whether any replica holds the lease
     * @param reachable whether the owner finds nothing wrong with the master
     */
    record Count(
            Map<BatchState, Integer> batches,
            Map<MinionState, Long> minions,
            int setAside,
            double outboxSeconds,
            boolean owned,
            boolean reachable,
            boolean frozen,
            int outsideWindow,
            int atGate) {}

    Count of(String master);

    /** How long the oldest undelivered message has waited, or 0. */
    double webhookSeconds();
}
