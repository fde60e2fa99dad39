/** Timers and waits, on the time that the caller gives them. */
@NullMarked
package dev.saltbatch.batch.time;

import org.jspecify.annotations.NullMarked;
