/** PostgreSQL: plain SQL, and set-based for the writes, whose cost must follow the change. */
@NullMarked
package dev.saltbatch.store;

import org.jspecify.annotations.NullMarked;
