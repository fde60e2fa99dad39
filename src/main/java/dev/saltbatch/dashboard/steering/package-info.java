/** The confirmations and forms that steer a batch or a rollout, and that start what follows it. */
@NullMarked
package dev.saltbatch.dashboard.steering;

import org.jspecify.annotations.NullMarked;
