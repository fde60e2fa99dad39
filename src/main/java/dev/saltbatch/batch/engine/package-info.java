/** The rules that run a batch. No I/O and no clock: inputs and time go into a {@code Batch}, and a {@code Decision} comes out. */
@NullMarked
package dev.saltbatch.batch.engine;

import org.jspecify.annotations.NullMarked;
