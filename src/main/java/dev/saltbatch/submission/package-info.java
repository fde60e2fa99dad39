/** Checks requests, previews them, and stores them as batches. */
@NullMarked
package dev.saltbatch.submission;

import org.jspecify.annotations.NullMarked;
