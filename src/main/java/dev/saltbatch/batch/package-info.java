/** One batch, in plain Java with no I/O and no clock: inputs and time go into a {@code Batch}, and a {@code Decision} comes out. */
@NullMarked
package dev.saltbatch.batch;

import org.jspecify.annotations.NullMarked;
