/** Rollouts: reading them, steering them, and deciding under their lock what follows a batch. */
@NullMarked
package dev.saltbatch.rollout;

import org.jspecify.annotations.NullMarked;
