/** Reads the stored batches by machine: what ran on each, and which are behind. It stores nothing. */
@NullMarked
package dev.saltbatch.machine;

import org.jspecify.annotations.NullMarked;
