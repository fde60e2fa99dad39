package dev.saltbatch.summary;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.query.AttemptEntity;
import dev.saltbatch.store.returns.AttemptId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** What summaries read. Only {@link #findReturn} reads a return. */
interface DigestRepository extends Repository<AttemptEntity, AttemptEntity.Key> {
    String LAST_ATTEMPT =
            " join Attempt a on a.batch = :batch and a.minion = m.name and a.step = m.step and a.attempt = m.attempt where m.batch = :batch ";

    /** How a minion ended. It has no {@code digest} if its last attempt has no return. That of a return {@code inTheClear} is not keyed yet. */
    record Ending(
            String minion,
            MinionState state,
            @Nullable Integer step,
            Reason.@Nullable Code code,
            @Nullable String reason,
            @Nullable Long digest,
            boolean inTheClear,
            boolean rescued) {}

    /** A minion's last attempt, without its return. */
    @SuppressWarnings("ArrayRecordComponent") // rows are never compared
    record Example(
            String minion,
            int step,
            int attempt,
            int retcode,
            int returnBytes,
            byte @Nullable [] sealedOutline,
            @Nullable String clearCause) {
        AttemptId id() {
            return new AttemptId(minion, step, attempt);
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Return(byte @Nullable [] sealed, @Nullable String clear) {}

    /** The last attempt at a step in which some state changed, would change or failed. */
    record StateRun(String minion, int step, int attempt, long outlineDigest, boolean inTheClear) {
        /** Equal for runs with the same outline. The digest of one that is not encrypted yet leaves out the comments, so it will not do. */
        Object outline() {
            return inTheClear ? id() : outlineDigest;
        }

        AttemptId id() {
            return new AttemptId(minion, step, attempt);
        }
    }

    /** How many minions came to that end in a job, by their last attempt at it; or are at it now. */
    record JobCount(int job, MinionState state, long minions) {}

    @SuppressWarnings("ArrayRecordComponent")
    record StoredOutline(
            String minion,
            int step,
            int attempt,
            byte @Nullable [] sealed,
            @Nullable String clear) {
        AttemptId id() {
            return new AttemptId(minion, step, attempt);
        }
    }

    @Query(
            "select m.name, m.state, m.step, m.why.code, m.why.text, a.digest, a.returned is not null, m.rescued from Minion m left"
                    + LAST_ATTEMPT)
    List<Ending> findEndings(String batch);

    @Query(
            "select m.name, a.step, a.attempt, a.retcode, coalesce(a.returnBytes, octet_length(a.returned), 0), a.sealedOutline, a.error from Minion m"
                    + LAST_ATTEMPT + "and m.name in :minions and a.minion in :minions and a.retcode is not null")
    List<Example> findExamples(String batch, List<String> minions);

    @Query("select a.sealedReturn, a.returned from Minion m" + LAST_ATTEMPT + "and m.name = :minion")
    Optional<Return> findReturn(String batch, String minion);

    @Query("""
            select a.minion, a.step, a.attempt, a.outlineDigest, a.outline is not null from Attempt a where a.batch = :batch and a.outlineDigest is not null
                and not exists (select 1 from Attempt next
                    where next.batch = :batch and next.attempt > 1 and next.minion = a.minion and next.step = a.step and next.attempt = a.attempt + 1)
            """)
    List<StateRun> findStateRuns(String batch);

    @Query(
            "select a.minion, a.step, a.attempt, a.sealedOutline, a.outline from Attempt a where a.batch = :batch and a.minion in :minions and a.outlineDigest is not null")
    List<StoredOutline> findOutlines(String batch, List<String> minions);

    @Query("""
            select a.step, a.state, count(*) from Attempt a where a.batch = :batch and a.state <> :running
                and not exists (select 1 from Attempt next
                    where next.batch = :batch and next.attempt > 1 and next.minion = a.minion and next.step = a.step and next.attempt = a.attempt + 1)
            group by a.step, a.state
            """)
    List<JobCount> countEnded(String batch, MinionState running);

    @Query(
            "select m.step, m.state, count(*) from Minion m where m.batch = :batch and m.state = :running group by m.step, m.state")
    List<JobCount> countRunning(String batch, MinionState running);
}
