package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.PoolChanges;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.pool.StoredPools;
import dev.saltbatch.request.StandInRequest;
import dev.saltbatch.salt.PeerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The database, as a master's owner uses it. Every method blocks, and may throw {@link StoreUnavailable}. */
public interface OwnerStore {
    /** A command that waits to be applied. */
    record Pending(long id, Jid batch, Command command) {}

    /** The master's unfinished batches, oldest first, and commands that were stored no later than they were read. A
     * command that only a newer release knows is left out, and waits for a replica of that release.
     * {@code poolsRevision} changes whenever {@link #pools} has news, and is empty for a master without pools. */
    record PendingWork(List<Jid> batches, List<Pending> commands, Restrictions restrictions, String poolsRevision) {}

    /** A minion's work under one JID. */
    record MinionJob(Jid jid, MinionId minion) {}

    /** An announcement that was sent, or given up with a warning. */
    record Announced(
            Jid batch, Announcement.Kind kind, @Nullable String warning) {}

    /** Everything that one turn of the loop writes. Writing it twice is the same as writing it once. All events up to {@code cursor} are in it, or in an earlier one. */
    record Commit(
            List<Changes> changes,
            List<PoolChanges> pools,
            List<Long> commandsApplied,
            List<Announced> announced,
            @Nullable String cursor) {
        public boolean isEmpty() {
            return changes.isEmpty() && pools.isEmpty() && commandsApplied.isEmpty() && announced.isEmpty();
        }
    }

    /** The minions that a rollout waits for. Its {@code version} changes whenever they may have. */
    record Wait(int version, Instant until, Set<MinionId> minions) {}

    /** What is wrong with the master, and how it is heard. */
    record Report(@Nullable Reason problem, @Nullable String stream, List<PeerStatus> peers) {}

    PendingWork pendingWork(String master);

    StoredPools.OfMaster pools(String master);

    /** The master's rollouts and phases that wait for minions, each under its first batch. One that is {@code known} at its present version is not read again. */
    Map<Jid, Wait> waits(String master, Map<Jid, Wait> known);

    /** Leaves news for each rollout that waits for one of these minions. */
    void cameBack(String master, Set<MinionId> minions);

    /** That of the last commit that had one. */
    @Nullable
    String cursor(String master);

    StoredBatch load(Jid batch);

    /** The batch with a {@link StandInRequest}, for when {@link #load} cannot read its own. */
    StoredBatch loadWithoutRequest(Jid batch, MasterProfile master);

    /** The caller's credentials as they are now: a resume may have brought new ones. */
    @Nullable
    Credentials credentials(Jid batch);

    /** The finished batches that still lack the return of one of these errands, each with just those minions. */
    List<StoredBatch> awaitingLateReturns(String master, MasterProfile profile, Collection<MinionJob> jobs);

    /** The time to expect of each of these minions that has run in an earlier batch like this one. */
    Map<MinionId, Duration> expectedTimes(Jid batch, List<MinionId> minions);

    /** The oldest announcements that have not been sent. */
    List<Announcement> outbox(String master, int limit);

    /** Writes all or nothing. Returns false, having written nothing, if the lease's epoch is no longer current or the database server is another. */
    boolean commit(Lease lease, Commit commit);

    /** Says on an unfinished batch why it is not being run, under the same condition as {@link #commit}. */
    void explain(Lease lease, Jid batch, Reason reason);

    /** Adds to a batch's warning, under the same condition. A text that is there already, or finds it full, is left out. */
    void warn(Lease lease, Jid batch, Collection<String> texts);

    /** Records it for every replica to show. */
    void report(Lease lease, Report report);
}
