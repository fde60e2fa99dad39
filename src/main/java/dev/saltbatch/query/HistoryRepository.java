package dev.saltbatch.query;

import java.util.List;
import org.springframework.data.repository.Repository;

interface HistoryRepository extends Repository<HistoryEntity, HistoryEntity.Key> {
    List<HistoryEntity> findByBatchOrderByNumber(String batch);
}
