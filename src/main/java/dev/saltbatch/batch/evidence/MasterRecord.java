package dev.saltbatch.batch.evidence;

import dev.saltbatch.batch.master.CacheResult;

/** What the job cache of a publish's own peer has shown of it, once it could no longer arrive. */
enum MasterRecord {
    /** Nothing, or that the master took it. */
    NO_HELP,

    /** Another slice was the latest under its JID. That counts only in a job cache which records each publish. */
    LISTS_ANOTHER,

    /** It lacks the JID, and has an older one that a probe may have put there. */
    LACKS_THE_JID,

    /** It lacks the JID, and still has the answers to an older ping. */
    NEVER_PUBLISHED;

    static MasterRecord of(CacheResult result, boolean isUnlisted) {
        if (result instanceof CacheResult.NeverPublished never) {
            return never.witness().hasReturns() && !never.witness().ofProbe() ? NEVER_PUBLISHED : LACKS_THE_JID;
        }
        return isUnlisted ? LISTS_ANOTHER : NO_HELP;
    }
}
