package dev.saltbatch.batch.master;

import java.time.Duration;

/**
 * What the rules need to know about a master.
 *
 * @param syndic whether minions may answer that the master does not list
 * @param deliveryGrace a publish reaches the bus within this time, or never
 * @param timeout the default of a request's {@code timeout}; the next two likewise
 * @param batchDelay spares salt-api, for which each publish is costly
 * @param maxRunning the most slots that all its batches may hold together
 */
public record MasterProfile(
        boolean syndic,
        Duration deliveryGrace,
        Duration timeout,
        Duration gatherJobTimeout,
        Duration lostAfter,
        Duration batchDelay,
        int maxRunning,
        SshLimits ssh) {
    /**
     * What the rules need to know about salt-ssh. It has no probe, no kill and no guard against a repeat.
     *
     * @param maxCalls the most calls at once: each holds one of salt-api's threads
     * @param timeout how long a host keeps its slot with no proof that its job has ended
     */
    public record SshLimits(int maxCalls, Duration timeout, Duration pingTimeout) {
        public static final SshLimits USUAL = new SshLimits(20, Duration.ofHours(1), Duration.ofMinutes(3));
    }

    public static final MasterProfile USUAL = new MasterProfile(
            false,
            Duration.ofSeconds(120),
            Duration.ofSeconds(5),
            Duration.ofSeconds(10),
            Duration.ofSeconds(60),
            Duration.ofSeconds(1),
            Integer.MAX_VALUE,
            SshLimits.USUAL);
}
