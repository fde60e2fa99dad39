/** What all commands share: the client of the API, the output, and the exit codes. */
@NullMarked
package dev.saltbatch.cli.common;

import org.jspecify.annotations.NullMarked;
