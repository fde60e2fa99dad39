/** What the rules hand to the scheduler: changes to store, and calls to make once they are stored. */
@NullMarked
package dev.saltbatch.batch.decision;

import org.jspecify.annotations.NullMarked;
