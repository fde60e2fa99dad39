package dev.saltbatch.calendar;

import java.time.Instant;

/** While a master is frozen, no batch on it starts a minion. */
public record Freeze(String master, String comment, String by, Instant at) {}
