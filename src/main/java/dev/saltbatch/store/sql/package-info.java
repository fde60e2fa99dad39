/** Set-based SQL, for what a master's owner commits and for every lock. */
@NullMarked
package dev.saltbatch.store.sql;

import org.jspecify.annotations.NullMarked;
