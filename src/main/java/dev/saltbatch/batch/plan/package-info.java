/** Previews and expected times. */
@NullMarked
package dev.saltbatch.batch.plan;

import org.jspecify.annotations.NullMarked;
