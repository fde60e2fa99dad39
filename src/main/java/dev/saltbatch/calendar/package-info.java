/** Maintenance calendars and freezes, which say when minions may start. */
@NullMarked
package dev.saltbatch.calendar;

import org.jspecify.annotations.NullMarked;
