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

    @Query(
            "select b.jid from Batch b where b.progress.finishedAt is null and b.jid in (select f.batch from Firing f where f.schedule = :schedule) order by b.jid limit 1")
    Optional<String> findUnfinished(String schedule);
}
