/** PostgreSQL: JPA entities for reading, and set-based SQL for the writes, whose cost must follow the change. */
@NullMarked
package dev.saltbatch.store;

import org.jspecify.annotations.NullMarked;
