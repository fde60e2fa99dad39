package dev.saltbatch.batch;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the job cache said about a JID. */
public sealed interface CacheResult
        permits CacheResult.Found, CacheResult.NeverPublished, CacheResult.NoRecord, Failure {
    /**
     * The cache knows the JID.
     *
     * @param latestTarget the names in the latest publish under it; none if the record does not say
     */
    record Found(@Nullable Set<MinionId> latestTarget, Map<MinionId, JobReturn> returns) implements CacheResult {}

    /** The cache holds the witness and not the JID. */
    record NeverPublished() implements CacheResult {}

    /** The cache does not know the JID, which proves nothing: it may be off, or have dropped it. */
    record NoRecord() implements CacheResult {}
}
