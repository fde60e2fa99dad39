/** Stores templates, and launches batches from them. */
@NullMarked
package dev.saltbatch.template;

import org.jspecify.annotations.NullMarked;
