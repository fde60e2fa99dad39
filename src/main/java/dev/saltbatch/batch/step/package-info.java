/** What an attempt comes to, and which job follows it. */
@NullMarked
package dev.saltbatch.batch.step;

import org.jspecify.annotations.NullMarked;
