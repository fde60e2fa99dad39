package dev.saltbatch.batch;

import java.util.List;

/** The rows of one batch that a decision changed. Writing them twice is the same as writing them once. */
public record Changes(
        Jid batch,
        BatchStatus status,
        boolean statusChanged,
        List<MinionRecord> minions,
        List<Attempt> attempts,
        List<Announcement> announcements,
        List<HistoryEntry> history) {

    public boolean isEmpty() {
        return !statusChanged && minions.isEmpty() && attempts.isEmpty() && history.isEmpty();
    }
}
