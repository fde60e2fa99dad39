package dev.saltbatch.pool;

import java.util.List;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface PoolEventRepository extends Repository<PoolEventEntity, Long> {
    PoolEventEntity saveAndFlush(PoolEventEntity event);

    @Query(
            "select e.at, e.actor, e.kind, e.minion, e.batch, e.comment from PoolEvent e where e.pool = :pool order by e.id desc limit :most")
    List<PoolEvent> findHistory(String pool, int most);

    boolean existsByIdAndPendingIsTrue(long id);

    /** A later pool of one of these names is not to apply them. */
    @Modifying
    @Query("update PoolEvent e set e.pending = false where e.pending and e.pool in :pools")
    int dropPending(List<String> pools);
}
