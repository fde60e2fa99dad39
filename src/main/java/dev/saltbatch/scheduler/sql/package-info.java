/** The leases, and what a master's owner reads and commits, in set-based SQL. */
@NullMarked
package dev.saltbatch.scheduler.sql;

import org.jspecify.annotations.NullMarked;
