/** The command line. It speaks only HTTP to the service, and starts no Spring context. */
@NullMarked
package dev.saltbatch.cli;

import org.jspecify.annotations.NullMarked;
