/** Server-rendered pages. Templates escape every value, since minions write most of them. */
@NullMarked
package dev.saltbatch.dashboard;

import org.jspecify.annotations.NullMarked;
