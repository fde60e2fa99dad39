package dev.saltbatch.scheduler;

/** The right to run one master's batches. Each takeover raises the epoch. */
public record Lease(String master, long epoch) {}
