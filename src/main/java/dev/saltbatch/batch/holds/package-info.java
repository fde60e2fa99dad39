/** What keeps a batch from starting minions, and the silences around those that it starts. */
@NullMarked
package dev.saltbatch.batch.holds;

import org.jspecify.annotations.NullMarked;
