package dev.saltbatch.events;

import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Within one master, ids rise in the order in which they become visible. */
interface EventRepository extends Repository<EventEntity, Long> {
    String EVENTS =
            "select e.id, e.master, e.batch, b.facts.rollout, b.progress.finishedAt is not null, e.data from Event e join Batch b on b.jid = e.batch ";

    @Query(EVENTS + "where e.batch = :batch and e.id > :after order by e.id limit :most")
    List<StoredEvent> findOfBatch(String batch, long after, int most);

    @Query(EVENTS + "where e.master = :master and e.id > :after order by e.id limit :most")
    List<StoredEvent> findOfMaster(String master, long after, int most);

    @Query("select coalesce(max(e.id), 0) from Event e where e.master = :master")
    long findLatestId(String master);
}
