/** The PostgreSQL that runs from the data folder. */
@NullMarked
package dev.saltbatch.store.embedded;

import org.jspecify.annotations.NullMarked;
