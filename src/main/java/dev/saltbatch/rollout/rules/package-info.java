/** The rules of one rollout, without I/O and without a clock. {@link dev.saltbatch.rollout.rules.Rollout} is the way in. */
@NullMarked
package dev.saltbatch.rollout.rules;

import org.jspecify.annotations.NullMarked;
