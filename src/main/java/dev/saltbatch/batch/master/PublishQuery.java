package dev.saltbatch.batch.master;

import org.jspecify.annotations.Nullable;

/** Asks one run of a peer's engine what became of the publish with that id. */
public record PublishQuery(String id, @Nullable String peer, String run) {
    /** The engine's word. */
    public enum Answer {
        TAKEN,
        /** It has not been sent, and is refused from now on. */
        NEVER_SENT,
        UNKNOWN,
        /** The engine could not be asked. */
        NONE
    }

    /** The part of a run before its underscore changes only when the whole master restarts, which ends every call to the old one. */
    public boolean wasOfAnEarlierMasterThan(String currentRun) {
        int end = run.indexOf('_');
        return end > 0 && currentRun.indexOf('_') == end && !currentRun.regionMatches(0, run, 0, end);
    }
}
