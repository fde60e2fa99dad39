/** What callers are shown of the stored batches. */
@NullMarked
package dev.saltbatch.service.view;

import org.jspecify.annotations.NullMarked;
