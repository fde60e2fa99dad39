package dev.saltbatch.scheduler.port;

import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.HistoryEntry;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.MinionState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The database, as any replica reads it for callers. Every method blocks. */
public interface BatchReader {
    /** Conditions on the list of batches; one that is null or empty admits all. */
    record Filter(
            Set<BatchState> states,
            @Nullable String fun,
            @Nullable String minion,
            @Nullable String master) {}

    Optional<BatchView> find(Jid batch);

    /** Newest first. */
    List<BatchView> list(Filter filter, @Nullable Jid olderThan, int limit);

    /** In the order of their names' bytes. */
    List<MinionRecord> minions(Jid batch, Set<MinionState> states, @Nullable String after, int limit);

    Optional<MinionRecord> minion(Jid batch, MinionId minion);

    /** The attempts of the minions from {@code first} to {@code last}, in the order of minion, step and attempt. */
    List<AttemptView> attempts(Jid batch, MinionId first, MinionId last);

    /** Oldest first, from the submission on. */
    List<HistoryEntry> history(BatchView batch);

    /** For each failed minion, the most telling line of its last return. */
    Map<MinionId, String> errors(Jid batch);

    /** A master, and what is wrong with it. */
    record MasterHealth(String master, @Nullable String problem) {}

    MasterHealth health(String master);
}
