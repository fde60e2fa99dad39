/** The pages that show, edit and launch templates, schedules and calendars. */
@NullMarked
package dev.saltbatch.dashboard.definition;

import org.jspecify.annotations.NullMarked;
