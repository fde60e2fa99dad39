/** What the scheduler needs from Salt and from the database. {@code salt} and {@code store} fill these ports. */
@NullMarked
package dev.saltbatch.scheduler.port;

import org.jspecify.annotations.NullMarked;
