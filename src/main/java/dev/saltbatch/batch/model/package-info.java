/** The values that everything else is made of. */
@NullMarked
package dev.saltbatch.batch.model;

import org.jspecify.annotations.NullMarked;
