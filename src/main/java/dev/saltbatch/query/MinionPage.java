package dev.saltbatch.query;

import java.util.List;

/** Some minions, with their batch, which knows why the waiting ones wait. */
public record MinionPage(BatchView batch, List<MinionView> minions) {}
