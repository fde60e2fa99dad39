/** The rules of a batch. No I/O and no clock: inputs and time go in, a {@code Decision} comes out. */
@NullMarked
package dev.saltbatch.batch;

import org.jspecify.annotations.NullMarked;
