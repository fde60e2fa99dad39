/** Reads what callers send, already parsed into maps and lists, and says exactly what is wrong with it. */
@NullMarked
package dev.saltbatch.batch.request;

import org.jspecify.annotations.NullMarked;
