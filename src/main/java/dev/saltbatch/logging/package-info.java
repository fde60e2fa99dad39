/** Log lines that name their batch and hold no secret. */
@NullMarked
package dev.saltbatch.logging;

import org.jspecify.annotations.NullMarked;
