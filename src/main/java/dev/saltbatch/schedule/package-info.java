/** Stores schedules, and fires them. */
@NullMarked
package dev.saltbatch.schedule;

import org.jspecify.annotations.NullMarked;
