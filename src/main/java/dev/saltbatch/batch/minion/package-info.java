/** The minions of a batch, and every change that one can make. */
@NullMarked
package dev.saltbatch.batch.minion;

import org.jspecify.annotations.NullMarked;
