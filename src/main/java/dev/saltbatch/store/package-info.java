/** The database: where it is, its keys, and the threads on which callers use it. */
@NullMarked
package dev.saltbatch.store;

import org.jspecify.annotations.NullMarked;
