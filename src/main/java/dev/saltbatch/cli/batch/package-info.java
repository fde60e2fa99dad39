/** The commands that start, show and steer batches. */
@NullMarked
package dev.saltbatch.cli.batch;

import org.jspecify.annotations.NullMarked;
