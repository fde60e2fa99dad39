package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.BatchState;
import java.time.Instant;
import java.util.List;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface RolloutRepository extends Repository<RolloutEntity, String> {
    /** An unfinished rollout's stored state, and that of its latest batch. */
    record Unfinished(String id, String state, BatchState latest, boolean hasPhases) {}

    List<RolloutEntity> findByIdInOrderByIdDesc(List<String> ids);

    @Query("""
            select r.id, r.state, b.progress.state, r.hasPhases from Rollout r join Batch b on b.facts.rollout = r.id
            where r.finishedAt is null and b.facts.number = (select max(o.facts.number) from Batch o where o.facts.rollout = r.id)
            """)
    List<Unfinished> findUnfinished();

    @NativeQuery(
            "SELECT id FROM rollout WHERE state IN :states AND finished_at > :since AND NOT dry_run ORDER BY id DESC")
    List<String> findEnded(List<String> states, Instant since);

    @NativeQuery("""
            SELECT minion FROM rollout, unnest(awaited || back) AS minion WHERE id = :rollout ORDER BY minion COLLATE "C"
            """)
    List<String> findAwaited(String rollout);

    @Query("""
            select h.batch, h.actor, h.at, h.comment from History h join Batch b on b.jid = h.batch
            where b.facts.rollout in :rollouts and cast(sql('? = ''approved''', h.kind) as Boolean) order by h.at
            """)
    List<RolloutView.Approval> findApprovals(List<String> rollouts);

    @Query("""
            select h.at, h.actor, h.kind, h.text, h.comment, cast(null as String) from RolloutHistory h
            where h.rollout = :rollout order by h.number
            """)
    List<RolloutLine> findOwnLines(String rollout);

    @Query("""
            select h.at, h.actor, cast(sql('?', h.kind) as String), h.text, h.comment, h.batch from History h join Batch b on b.jid = h.batch
            where b.facts.rollout = :rollout order by b.facts.number, h.number
            """)
    List<RolloutLine> findLinesOfBatches(String rollout);
}
