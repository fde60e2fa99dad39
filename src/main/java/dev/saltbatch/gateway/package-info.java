/** A front door that looks like salt-api: batched calls become stored batches, and all else passes through. */
@NullMarked
package dev.saltbatch.gateway;

import org.jspecify.annotations.NullMarked;
