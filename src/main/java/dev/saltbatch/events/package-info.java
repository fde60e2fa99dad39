/** The live events of batches, which callers follow. */
@NullMarked
package dev.saltbatch.events;

import org.jspecify.annotations.NullMarked;
