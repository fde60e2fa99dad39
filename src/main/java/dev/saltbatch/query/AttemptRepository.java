package dev.saltbatch.query;

import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface AttemptRepository extends Repository<AttemptEntity, AttemptEntity.Key> {
    record Size(String minion, long bytes) {}

    @Query(
            "select a from Attempt a where a.batch = :batch and a.minion in :minions order by a.minion, a.step, a.attempt")
    List<AttemptEntity> findOfMinions(String batch, List<String> minions);

    @Query("""
            select a.minion, sum(coalesce(a.returnBytes, octet_length(a.returned), 0)) from Attempt a
            where a.batch = :batch and a.minion in :minions group by a.minion
            """)
    List<Size> findSizes(String batch, List<String> minions);
}
