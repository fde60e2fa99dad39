/** What a batch knows of the way to its minions: whether calls get through, and whether publishes arrive. */
@NullMarked
package dev.saltbatch.batch.link;

import org.jspecify.annotations.NullMarked;
