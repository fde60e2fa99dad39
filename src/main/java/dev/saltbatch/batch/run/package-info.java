/** Sends jobs: a {@code JobRunner} each for the bus, an executor and ssh. */
@NullMarked
package dev.saltbatch.batch.run;

import org.jspecify.annotations.NullMarked;
