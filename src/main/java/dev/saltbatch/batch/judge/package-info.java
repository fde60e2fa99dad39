/** Says whether a return is a failure, and how a batch ended. */
@NullMarked
package dev.saltbatch.batch.judge;

import org.jspecify.annotations.NullMarked;
