/** Reads maintenance calendars, and works out their windows. */
@NullMarked
package dev.saltbatch.calendar;

import org.jspecify.annotations.NullMarked;
