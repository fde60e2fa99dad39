/** The presence ping: whom the target names, and who is up. */
@NullMarked
package dev.saltbatch.batch.presence;

import org.jspecify.annotations.NullMarked;
