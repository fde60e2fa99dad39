/** Reads what callers send, and says why it is refused. */
@NullMarked
package dev.saltbatch.request;

import org.jspecify.annotations.NullMarked;
