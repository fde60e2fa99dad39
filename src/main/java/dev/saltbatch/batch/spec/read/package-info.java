/** Reads and checks requests. */
@NullMarked
package dev.saltbatch.batch.spec.read;

import org.jspecify.annotations.NullMarked;
