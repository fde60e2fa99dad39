/** The JSON in the database's text columns. */
@NullMarked
package dev.saltbatch.store.format;

import org.jspecify.annotations.NullMarked;
