package dev.saltbatch.schedule;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface FiringRepository extends Repository<FiringEntity, FiringEntity.Key> {
    FiringEntity saveAndFlush(FiringEntity firing);

    @Query(
            "select f.id.dueAt, f.outcome, f.batch, f.text from Firing f where f.id.schedule = :schedule order by f.id.dueAt desc limit :most")
    List<Firing> findLatest(String schedule, int most);

    @Query(
            "select b.jid from Batch b where b.progress.finishedAt is null and b.jid in (select f.batch from Firing f where f.id.schedule = :schedule) order by b.jid limit 1")
    Optional<String> findUnfinished(String schedule);
}
