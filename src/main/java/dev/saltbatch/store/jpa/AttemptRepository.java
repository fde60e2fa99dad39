package dev.saltbatch.store.jpa;

import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface AttemptRepository extends Repository<AttemptEntity, AttemptEntity.Key> {
    /** The most telling line of a failed return. */
    record ErrorLine(String minion, String error) {}

    @Query(
            "select a from Attempt a where a.batch = :batch and a.minion between :from and :to order by a.minion, a.step, a.attempt")
    List<AttemptEntity> findOfMinions(String batch, String from, String to);

    @Query(
            "select a.minion, a.error from Attempt a where a.batch = :batch and a.error is not null order by a.step, a.attempt")
    List<ErrorLine> findErrors(String batch);
}
