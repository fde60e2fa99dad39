/** What calendars, templates and schedules have in common: each is a named document with versions. */
@NullMarked
package dev.saltbatch.definition;

import org.jspecify.annotations.NullMarked;
