/** Runs SQL and transactions, and carries signals between replicas. */
@NullMarked
package dev.saltbatch.store.sql;

import org.jspecify.annotations.NullMarked;
