/** Entities and repositories, for all that callers read and write. */
@NullMarked
package dev.saltbatch.store.jpa;

import org.jspecify.annotations.NullMarked;
