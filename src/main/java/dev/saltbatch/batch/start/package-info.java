/** Who may start, and when. {@code StartPolicy} lists the rules. */
@NullMarked
package dev.saltbatch.batch.start;

import org.jspecify.annotations.NullMarked;
