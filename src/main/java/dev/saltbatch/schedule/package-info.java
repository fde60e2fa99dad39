/** Reads a schedule, and works out when it fires. */
@NullMarked
package dev.saltbatch.schedule;

import org.jspecify.annotations.NullMarked;
