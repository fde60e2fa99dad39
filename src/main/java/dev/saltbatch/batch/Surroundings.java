package dev.saltbatch.batch;

import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** What the batches of one master share. The random source only spreads retries. */
public record Surroundings(MasterProfile master, Supplier<Jid> freshJids, RandomGenerator random, Fleet fleet) {
    public Surroundings(MasterProfile master, Supplier<Jid> freshJids, RandomGenerator random) {
        this(master, freshJids, random, new Fleet(master.maxRunning()));
    }
}
