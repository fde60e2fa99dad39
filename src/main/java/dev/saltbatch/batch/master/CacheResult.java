package dev.saltbatch.batch.master;

import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the job cache said about a JID. */
public sealed interface CacheResult
        permits CacheResult.Found, CacheResult.NeverPublished, CacheResult.NoRecord, CallFailure {
    /**
     * The cache knows the JID.
     *
     * @param latestTarget the names in the publish that it records, which is the first in some job caches; none if the
     *     record does not say
     * @param size how many returns the record holds, wanted or not
     */
    record Found(@Nullable Set<MinionId> latestTarget, Map<MinionId, JobReturn> returns, int size, Witness witness)
            implements CacheResult {
        public Found(@Nullable Set<MinionId> latestTarget, Map<MinionId, JobReturn> returns) {
            this(latestTarget, returns, returns.size(), Witness.NONE);
        }
    }

    /**
     * What the record of the read's witness shows.
     *
     * @param ofProbe whether it records a probe. The ping's record does so after a {@code WitnessCheck}, but only in a job
     *     cache that replaces a record with each publish.
     */
    record Witness(boolean hasReturns, boolean ofProbe) {
        public static final Witness NONE = new Witness(false, false);
    }

    /** The cache holds the witness and not the JID. */
    record NeverPublished(Witness witness) implements CacheResult {}

    /** The cache does not know the JID, which proves nothing: it may be off, or have dropped it. */
    record NoRecord() implements CacheResult {}
}
