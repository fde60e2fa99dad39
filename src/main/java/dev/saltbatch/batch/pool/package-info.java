/** The pools of one master, which all its batches share. {@code PoolLedger} is the way in. */
@NullMarked
package dev.saltbatch.batch.pool;

import org.jspecify.annotations.NullMarked;
