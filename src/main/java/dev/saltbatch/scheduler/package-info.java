/** Leases, and the loop that runs each master's batches: gather inputs, apply, commit, act. */
@NullMarked
package dev.saltbatch.scheduler;

import org.jspecify.annotations.NullMarked;
