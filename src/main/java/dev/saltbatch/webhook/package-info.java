/** Tells other systems about batches, as Standard Webhooks. */
@NullMarked
package dev.saltbatch.webhook;

import org.jspecify.annotations.NullMarked;
