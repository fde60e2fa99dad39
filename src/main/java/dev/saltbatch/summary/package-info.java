/** Folds a batch's equal results together. */
@NullMarked
package dev.saltbatch.summary;

import org.jspecify.annotations.NullMarked;
