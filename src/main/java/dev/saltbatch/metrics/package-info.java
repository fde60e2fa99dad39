/** The {@code saltbatch_*} metrics. Every label is a master's name or one of a fixed set of words. */
@NullMarked
package dev.saltbatch.metrics;

import org.jspecify.annotations.NullMarked;
