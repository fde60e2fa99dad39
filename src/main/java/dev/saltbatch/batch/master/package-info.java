/** What is said to a master, and what comes back. */
@NullMarked
package dev.saltbatch.batch.master;

import org.jspecify.annotations.NullMarked;
