/** Pauses, resumes, changes, approves and cancels batches, through commands for their master's owner. */
@NullMarked
package dev.saltbatch.steering;

import org.jspecify.annotations.NullMarked;
