package dev.saltbatch.store.jpa;

import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface AttemptRepository extends Repository<AttemptEntity, AttemptEntity.Key> {
    record Size(String minion, long bytes) {}

    /** The most telling line of a failed return. */
    record ErrorLine(String minion, String error) {}

    @Query(
            "select a from Attempt a where a.batch = :batch and a.minion in :minions order by a.minion, a.step, a.attempt")
    List<AttemptEntity> findOfMinions(String batch, List<String> minions);

    @Query("""
            select a.minion, sum(octet_length(a.returned)) from Attempt a
            where a.batch = :batch and a.minion in :minions and a.returned is not null group by a.minion
            """)
    List<Size> findSizes(String batch, List<String> minions);

    @Query(
            "select a.minion, a.error from Attempt a where a.batch = :batch and a.error is not null order by a.step, a.attempt")
    List<ErrorLine> findErrors(String batch);
}
