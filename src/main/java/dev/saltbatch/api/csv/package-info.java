/** Answers as CSV. */
@NullMarked
package dev.saltbatch.api.csv;

import org.jspecify.annotations.NullMarked;
