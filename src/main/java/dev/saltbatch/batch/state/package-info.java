/** What is stored of a batch. */
@NullMarked
package dev.saltbatch.batch.state;

import org.jspecify.annotations.NullMarked;
