package dev.saltbatch.store;

import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface AttemptRepository extends Repository<AttemptEntity, AttemptEntity.Key> {
    @Query("""
            FROM AttemptEntity WHERE key.batch = :batch AND key.minion BETWEEN :first AND :last
            ORDER BY key.minion, key.step, key.attempt""")
    List<AttemptEntity> findOfMinions(String batch, String first, String last);
}
