/** The commands that set the service up and look after it. They do not talk to its API. */
@NullMarked
package dev.saltbatch.cli.setup;

import org.jspecify.annotations.NullMarked;
