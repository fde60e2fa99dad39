package dev.saltbatch.summary;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.salt.format.ReturnDigest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What summaries read. Only {@link #returnOf} reads a return. Every method blocks. */
public interface DigestReader {
    /** How a minion ended. It has no {@code digest} if its last attempt has no return. */
    record Ending(
            String minion,
            MinionState state,
            @Nullable Integer step,
            Reason.@Nullable Code code,
            @Nullable String reason,
            @Nullable Long digest,
            @Nullable Boolean rescued) {}

    /** A minion's last attempt, without its return. */
    record Example(
            String minion,
            @Nullable Integer retcode,
            @Nullable String cause,
            int returnBytes) {}

    /** The last attempt at a step in which some state changed, would change or failed. */
    record StateRun(String minion, int step, int attempt, long outlineDigest) {}

    /** How many minions came to that end in a job, by their last attempt at it; or are at it now. */
    record JobCount(int job, MinionState state, long minions) {}

    List<JobCount> jobCounts(Jid batch);

    /** The minions that have ended. This also adds the digests that an older release did not store. */
    List<Ending> endings(Jid batch);

    /** For those of the minions whose last attempt has a return. */
    List<Example> examples(Jid batch, List<String> minions);

    /** The return of the minion's last attempt, as JSON. */
    Optional<String> returnOf(Jid batch, String minion);

    List<StateRun> stateRuns(Jid batch);

    /** The outline of each of those runs, by its digest. */
    Map<Long, List<ReturnDigest.NotableState>> outlines(Jid batch, List<StateRun> runs);
}
