/** Pools as they are stored, and as callers see them. Their rules are in {@code batch.pool}. */
@NullMarked
package dev.saltbatch.pool;

import org.jspecify.annotations.NullMarked;
