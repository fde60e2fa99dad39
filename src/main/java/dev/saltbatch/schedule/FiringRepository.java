package dev.saltbatch.schedule;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface FiringRepository extends Repository<FiringEntity, FiringEntity.Key> {
    @Modifying
    @Query(
            "insert into Firing (schedule, dueAt, outcome, batch, text) values (:schedule, :dueAt, :outcome, :batch, :text)")
    void add(String schedule, Instant dueAt, String outcome, @Nullable String batch, String text);

    @Query(
            "select f.dueAt, f.outcome, f.batch, f.text from Firing f where f.schedule = :schedule order by f.dueAt desc limit :most")
    List<Firing> findLatest(String schedule, int most);

    @Query("""
            select f.schedule, f.dueAt, f.text from Firing f
            where f.outcome <> 'launched' and f.dueAt > :since
              and not exists (select 1 from Firing later where later.schedule = f.schedule and later.dueAt > f.dueAt)
            order by f.dueAt desc
            """)
    List<Schedules.Missed> findMissed(Instant since);

    /**
     * A rollout of the schedule that the next firing must not overlap. One that only waits for down minions or catches up is not among
     * them, since the next replaces that wait. But a rollback may still follow a batch that has been stopped, and a phase one that has ended.
     */
    @Query("""
            select r.id from Rollout r join Batch b on b.facts.rollout = r.id
            where r.finishedAt is null and r.id in (select f.batch from Firing f where f.schedule = :schedule)
              and (b.progress.finishedAt is null and b.facts.kind <> CATCH_UP or b.rollbackDue and b.progress.state in (STOPPING, FAILED)
                   or r.hasPhases and r.waitsFor = 0 and not exists (select 1 from Batch c where c.facts.rollout = r.id and c.progress.finishedAt is null))
            order by r.id limit 1
            """)
    Optional<String> findAtWork(String schedule);
}
