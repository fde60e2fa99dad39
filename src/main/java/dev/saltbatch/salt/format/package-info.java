/** Reads arguments and shows state runs as Salt does. */
@NullMarked
package dev.saltbatch.salt.format;

import org.jspecify.annotations.NullMarked;
