/** The batches that follow from one that has ended: its retries and its rollbacks. */
@NullMarked
package dev.saltbatch.rollout;

import org.jspecify.annotations.NullMarked;
