package dev.saltbatch.rollout;

import dev.saltbatch.rollout.rules.RolloutState;

/** Published to the application in the transaction that ends a rollout, or that changes how it has ended. */
public record RolloutEnded(RolloutState state) {}
