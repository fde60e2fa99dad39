/** Reads the events of an iCalendar file (RFC 5545) as windows. What it cannot follow exactly, it refuses. */
@NullMarked
package dev.saltbatch.calendar.ical;

import org.jspecify.annotations.NullMarked;
