package dev.saltbatch.batch.master;

import java.time.Duration;

/**
 * What the rules need to know about a master.
 *
 * @param syndic whether minions may answer that the master does not list
 * @param deliveryGrace a publish reaches the bus within this time, or never
 * @param timeout the default of a request's {@code timeout}; the next two likewise
 * @param maxRunning the most slots that all its batches may hold together
 */
public record MasterProfile(
        boolean syndic,
        Duration deliveryGrace,
        Duration timeout,
        Duration gatherJobTimeout,
        Duration lostAfter,
        int maxRunning) {
    public static final MasterProfile USUAL = new MasterProfile(
            false,
            Duration.ofSeconds(120),
            Duration.ofSeconds(5),
            Duration.ofSeconds(10),
            Duration.ofSeconds(60),
            Integer.MAX_VALUE);
}
