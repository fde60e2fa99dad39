/** What the service needs in order to start, and how it says that a setting is wrong. */
@NullMarked
package dev.saltbatch.setup;

import org.jspecify.annotations.NullMarked;
