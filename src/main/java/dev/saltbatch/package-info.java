/** The entry point. */
@NullMarked
package dev.saltbatch;

import org.jspecify.annotations.NullMarked;
