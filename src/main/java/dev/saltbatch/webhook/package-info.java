/** Tells other systems about rollouts, batches and schedules, as Standard Webhooks. */
@NullMarked
package dev.saltbatch.webhook;

import org.jspecify.annotations.NullMarked;
