/** What is known of a job that has not returned: probes, the job cache, and publishes of unknown fate. */
@NullMarked
package dev.saltbatch.batch.evidence;

import org.jspecify.annotations.NullMarked;
