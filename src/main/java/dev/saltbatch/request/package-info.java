/** What callers send: the records of a request, their checks and their messages, and the refusals. */
@NullMarked
package dev.saltbatch.request;

import org.jspecify.annotations.NullMarked;
