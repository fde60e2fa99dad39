/** Where a minion stands after its runs in one rollout. */
@NullMarked
package dev.saltbatch.rollout.standing;

import org.jspecify.annotations.NullMarked;
