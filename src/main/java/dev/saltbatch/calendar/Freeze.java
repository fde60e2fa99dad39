package dev.saltbatch.calendar;

import java.time.Instant;

/** While a master is frozen, no batch on it starts a minion. {@code number} is that of its line in the master's history. */
public record Freeze(String master, int number, String comment, String by, Instant at) {}
