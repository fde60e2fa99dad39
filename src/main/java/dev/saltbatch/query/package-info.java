/** The stored batches and their minions, as any replica reads them. */
@NullMarked
package dev.saltbatch.query;

import org.jspecify.annotations.NullMarked;
