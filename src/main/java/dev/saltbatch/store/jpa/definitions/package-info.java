/** Calendars, freezes, templates and schedules. */
@NullMarked
package dev.saltbatch.store.jpa.definitions;

import org.jspecify.annotations.NullMarked;
