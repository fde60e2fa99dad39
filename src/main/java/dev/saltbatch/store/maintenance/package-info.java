/** Retention and key rotation. */
@NullMarked
package dev.saltbatch.store.maintenance;

import org.jspecify.annotations.NullMarked;
