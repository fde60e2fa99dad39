package dev.saltbatch.query;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.MinionRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The database, as any replica reads it for callers. Every method blocks. */
public interface BatchReader {
    Optional<BatchView> find(Jid batch);

    /** The target as JSON, however long it is. */
    Optional<String> target(Jid batch);

    /** Newest first. */
    List<BatchView> list(BatchFilter filter, @Nullable Jid olderThan, int limit);

    /** In the order of their names' bytes. */
    List<MinionView> minions(Jid batch, Set<MinionState> states, @Nullable String after, int limit);

    Optional<MinionRecord> minion(Jid batch, MinionId minion);

    /** The attempts of those minions, in the order of minion, step and attempt. */
    List<AttemptView> attempts(Jid batch, List<MinionId> minions);

    /** How many bytes the returns of each of those minions have. One with no return is left out. */
    Map<MinionId, Long> returnSizes(Jid batch, List<MinionId> minions);

    /** Oldest first, without the submission. */
    List<HistoryEntry> history(Jid batch);

    /** Newest first. */
    List<Jid> retriesOf(Jid batch);

    MasterStatus status(String master);

    /** Newest first. */
    List<Jid> rollbacksOf(Jid batch);
}
